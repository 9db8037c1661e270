"""Which speeds a report shows, and what it compares them with."""

import functools
import unittest

from support import Report, bench

FAILED = {"verdict": "failed", "reason": "density differs"}


def bundle(host, *runs):
    score = {"version": 1, "size": "quick", "tier": "ported", "figure": 42.0, "devices": 1}
    return {**bench(*runs, host=host), "score": score}


@functools.cache
def report():
    return Report(
        bench(("opencl", 1, FAILED), ("cuda", 800), date="2030-03-01T00:00:00Z"),
        bench(
            ("reference", 2),
            ("serial", 10),
            ("serial", 5, {"variant": "staged"}),
            ("serial", 19, {"parts": 2}),
            ("serial", 77, {"limiter": "mc"}),
            ("openmp", 40),
            ("openmp", 99, {"placement": {"parts": [{"units": 1}]}}),
            ("cuda", 1000),
            ("cuda", 3000, {"precision": "fp32"}),
            ("opencl", 900),
            ("hip", 9999, {"verdict": "unchecked"}),
        ),
        bundle("beta", ("serial", 20, {"digest": "f" * 16})),
        bundle("gamma", ("serial", 9999, FAILED)),
    )


class Speeds(unittest.TestCase):
    def test_a_speed_up_names_its_baseline_and_compares_like_with_like(self):
        rows = report().columns("speed-ups", "Run", "Precision", "Baseline", "Speed-up")
        self.assertEqual(
            [
                (precision, baseline, float(ratio))
                for run, precision, baseline, ratio in rows
                if "cuda" in run
            ],
            [
                ("fp64", "plain reference, fp64", 400),
                ("fp64", "one tuned core (serial), fp64", 80),
                ("fp64", "all cores (openmp), fp64", 20),
            ],
        )

    def test_no_pass_no_speed_and_a_later_failure_withdraws_one(self):
        backends = {run.split(",")[0] for (run,) in report().columns("throughput", "Run")}
        self.assertEqual(backends, {"reference", "serial", "openmp", "cuda"})
        self.assertNotRegex(report().text("index.html"), ">9,999<")
        self.assertEqual(report().columns("failures", "Machine"), [("alpha",), ("gamma",)])

    def test_machines_stand_side_by_side(self):
        rows = report().columns("machines-side-by-side", "alpha, M cell-steps/s", "beta, M cell-steps/s")
        self.assertEqual(sorted(rows), [("3000.0", ""), ("77.0", ""), ("800.0", "20.0")])
        fp64 = report().columns("verification", "opencl on alpha", "hip on alpha", "serial on beta")[1]
        self.assertEqual(fp64, ("failed", "unchecked", "bitwise"))

    def test_digests_that_differ_between_machines_are_shown(self):
        self.assertIn(("beta", "f" * 16), report().columns("digests-that-differ", "Machine", "Digest"))

    def test_the_history_is_in_order_of_date(self):
        rows = report().columns("history", "Verdict", "M cell-steps/s", "Change, %")
        self.assertEqual(
            [row[:2] for row in rows],
            [("bitwise", "1000.0"), ("bitwise", "800.0"), ("bitwise", "900.0"), ("failed", "")],
        )
        self.assertAlmostEqual(float(rows[1][2]), -20)

    def test_a_quick_score_is_labelled_and_a_failed_one_has_no_figure(self):
        rows = report().columns("scores", "Machine", "Size", "Score, M cell-steps/s")
        self.assertEqual(rows, [("beta", "QUICK", "42.0"), ("gamma", "QUICK", "none")])
        self.assertIn("QUICK size", report().text("figures/score-1-quick-size.svg"))
