"""One report with every section, whose names are odd wherever a record holds a name."""

import functools
import html
import re
import unittest
from xml.etree import ElementTree

from browser import evaluate_in_page

from support import ODD_NAME, Report, bench, eulermark, record

GOOGLE_BENCHMARK = {
    "context": {"host_name": "alpha"},
    "benchmarks": [
        *({"name": ODD_NAME, "real_time": time, "time_unit": "us"} for time in (9, 2, 3)),
        {
            "name": "x_stddev",
            "run_name": ODD_NAME,
            "aggregate_name": "stddev",
            "real_time": 99,
            "time_unit": "us",
        },
        {
            "name": "y_median",
            "run_name": "y",
            "aggregate_name": "median",
            "real_time": 5000,
            "time_unit": "ns",
        },
        {"name": "z", "error_occurred": True, "error_message": "no input", "real_time": 1, "time_unit": "ns"},
    ],
}
HYPERFINE = {
    "results": [
        {"command": "true", "mean": 0.3, "times": [0.1, 0.2, 0.6], "exit_codes": [0, 0, 0]},
        {"command": "false", "mean": 0.1, "times": [0.1], "exit_codes": [1]},
    ]
}


def gpu_profile():
    made = record("profile bench2d --cells 16 --steps 2 --repeats 2 --backend serial")
    result = made["results"][0]
    result.update(backend="cuda", device=ODD_NAME, case=ODD_NAME)
    result["placement"]["gpu"] = True
    result["power"]["joules_per_cell_step"] = 2e-8
    for kernel in result["kernels"]:
        kernel.update(registers=64, occupancy=0.5, name=f"_{kernel['name']} {ODD_NAME}")
    return made


def steady_run():
    forces = {ODD_NAME: {"x": 0.5, "y": 2, "z": 0, "lift": 0.32712, "drag": 0.0215}}
    members = {"case": "wing", "workload": "unstructured", "limiter": None, "integrator": None, "grid": [900]}
    members.update(residuals=[[0, 1.0], [10, 0.1], [20, None], [30, 1e-5]], forces=forces)
    return bench(("serial", 1, {**members, "verdict": "unchecked", "cell_steps_per_second": None}))


def two_orders():
    """Each at two sizes. Only the reconstruction tells them apart."""
    runs = [
        {"case": "swirl", "reconstruction": name, "grid": [cells], "cells": cells, "simulated_time": 1}
        | {"errors": {"density": {"l1": cells**-order}}}
        for name, order in (("nxo3", 1.5), ("nxo4", 2))
        for cells in (100, 400)
    ]
    return bench(*(("serial", 1, run) for run in runs))


def has_png():
    return eulermark("run", "sod", "--backend", "serial", "--output", "sod.png").returncode == 0


@functools.cache
def report():
    larger = {"grid": [32, 32], "cells": 1024, "case_hash": "0" * 16}
    return Report(
        bench(("serial", 10), ("serial", 8, larger), host=ODD_NAME),
        bench(("serial", 11), host=ODD_NAME, date="2030-02-01T00:00:00Z"),
        gpu_profile(),
        steady_run(),
        two_orders(),
        record("scale bench2d --cells 16 --steps 2 --repeats 2 --parts 2"),
        record("verify sound-wave --cells 32 --backend serial"),
        record("run forward-step --cells 30x10 --steps 4 --every 2 --backend serial"),
        record("reproduce tabuchi-lines"),
        GOOGLE_BENCHMARK,
        HYPERFINE,
    )


class Page(unittest.TestCase):
    def test_each_kind_of_record_gives_its_figures_as_svg_and_pdf(self):
        figures = report().names("figures/*.svg")
        kinds = {"throughput", "size", "roofline", "kernels", "occupancy", "scaling", "energy", "history"}
        kinds |= {"tube", "convergence", "cost", "residual", "times"} | ({"flow"} if has_png() else set())
        self.assertEqual({name.split("-")[0] for name in figures}, kinds)
        self.assertEqual(report().names("figures/*.gif"), ["animation-forward-step"] * has_png())
        for name in figures:
            self.assertTrue((report().folder / f"figures/{name}.pdf").read_bytes().endswith(b"%%EOF\n"))

    def test_error_against_time_has_a_line_for_each_order(self):
        figure = report().text("figures/cost-swirl.svg")
        self.assertEqual(sorted(re.findall("serial, nxo[34]", figure)), ["serial, nxo3", "serial, nxo4"])

    def test_every_link_leads_to_a_file_and_every_file_has_a_link(self):
        links = set(re.findall('href="([^#"]+/[^"]+)"', report().text("index.html")))
        files = {
            str(path.relative_to(report().folder)) for path in report().folder.rglob("*") if path.is_file()
        }
        self.assertEqual(links | {"index.html"}, files)
        for extension in ("md", "tex"):
            self.assertEqual(report().names(f"tables/*.{extension}"), report().names("tables/*.csv"))

    def test_chromium_draws_it_from_the_one_file(self):
        found, requests, log = evaluate_in_page(
            report().folder / "index.html",
            """{widths: [...document.images].map(image => image.naturalWidth),
                scripts: document.scripts.length, overflow: document.documentElement.scrollWidth - innerWidth,
                cells: [...document.querySelectorAll('td')].map(cell => cell.textContent)}""",
        )
        self.assertEqual(len(found["widths"]), len(report().names("figures/*.[sg]*")))
        self.assertGreater(min(found["widths"]), 300)
        self.assertLessEqual(found["overflow"], 0)
        self.assertEqual((found["scripts"], log), (0, []))
        self.assertIn(ODD_NAME, found["cells"])
        self.assertEqual(
            [url.split("/")[-1] for url in requests if not url.startswith("data:")], ["index.html"]
        )

    def test_an_odd_name_stays_text_in_svg(self):
        roofline = next(name for name in report().names("figures/*.svg") if name.startswith("roofline"))
        texts = ElementTree.fromstring(report().text(f"figures/{roofline}.svg")).itertext()
        self.assertIn(f"_stage_first {ODD_NAME}", texts)

    def test_an_odd_name_stays_text_in_each_table_format(self):
        self.assertIn(("'" + ODD_NAME, "0.32712"), report().columns("forces", "Wall", "CL"))
        cells = re.split(r" \| ", report().text("tables/forces.md").splitlines()[2])
        (name,) = (cell for cell in cells if "script" in cell)
        self.assertNotRegex(re.sub(r"\\.", "", name), r"[<>*_\[`|$~]")
        self.assertEqual(html.unescape(re.sub(r"\\(.)", r"\1", name)), ODD_NAME)
        self.assertIn(
            r"=1+\textless{}script\textgreater{}a\&b\textless{}/script\textgreater{} "
            r"5\% \$x\textasciicircum{}\{\$ "
            r'\_{*}{[}\#\textbar{}{`}\textasciitilde{}"\textbackslash{}',
            report().text("tables/forces.tex"),
        )

    def test_other_tools_give_medians_and_a_failed_run_gives_none(self):
        rows = [row for name in report().names("tables/times*.csv") for row in report().rows(name)]
        medians = {row["Name"]: row.get("Median, us") or row.get("Median, ms") for row in rows}
        rounded = {name: median and round(float(median), 6) for name, median in medians.items()}
        self.assertEqual(rounded, {"'" + ODD_NAME: 3, "y": 5, "z": None, "true": 200, "false": ""})

    def test_published_rows_keep_their_label_and_its_reason(self):
        (name,) = report().names("tables/published*.csv")
        first = record("reproduce tabuchi-lines")["tables"][0]["rows"][0]
        row = report().rows(name)[0]
        self.assertEqual((float(row["Measured"]), row["Label"]), (first["measured"], first["label"]))
        self.assertIn(f"{row['Notes']} {first['reasons'][0]}", html.unescape(report().text("index.html")))

    def test_the_order_of_convergence_is_the_checks(self):
        checks = record("verify sound-wave --cells 32 --backend serial")["checks"]
        (order,) = (check["value"] for check in checks if "refinement" in check)
        self.assertIn(f"order {order:.2f}", report().text("figures/convergence-reference.svg"))
