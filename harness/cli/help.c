#include "harness/cli/options.h"

static const struct {
  const char *operands, *summary, *examples;
} COMMANDS[COMMAND_NONE] = {
    {"", "list what can run here, and why the rest cannot", "  eulermark devices\n"},
    {"[NAME]", "list the built-in cases, or print one to start your own from",
     "  eulermark cases forward-step > my-case.ini\n"},
    {"CASE", "solve; write fields, profiles and pictures",
     "  eulermark run sod --output sod.csv\n  eulermark run forward-step --cells 960x320 --output "
     "step.png\n"},
    {"[CASE...]", "check ports against the reference, and the reference against exact solutions",
     "  eulermark verify --junit results.xml\n  eulermark verify --port ./my-port.so\n"},
    {"[CASE...]", "verified timings",
     "  eulermark bench bench2d --backend serial,openmp --json bench.json\n"},
    {"CASE", "time, bytes, flops, registers and occupancy of each kernel",
     "  eulermark profile bench3d --variant staged\n  eulermark profile bench2d --arch sm_90\n"},
    {"CASE", "strong and weak scaling, over the ranks or over --parts",
     "  mpirun -n 8 eulermark scale bench3d --backend cuda\n"},
    {"", "the procurement run: one figure of merit, in a bundle that a buyer can check",
     "  eulermark score --json offer.json\n  eulermark score --check offer.json\n"},
    {"[TABLE...]", "a published table, measured again here",
     "  eulermark reproduce --quick\n  eulermark reproduce my-table.ini --backend cuda\n"},
    {"OLD NEW...", "two records: a regression gate, or machine against machine; bundles: a ranking",
     "  eulermark compare main.json branch.json\n  eulermark compare a.json b.json c.json --price "
     "31000,42000,27500\n"},
    {"RECORD...", "one HTML page, with its figures and tables, in the folder that --output names",
     "  eulermark report bench.json profile.json --output report\n"},
    {"[CASE...]", "find the fastest --group for a device, and keep it for later runs",
     "  eulermark tune --backend hip --precision fp64,fp32\n"},
};

void print_help(command_name only, FILE *stream) {
  fputs(only == COMMAND_NONE
            ? "eulermark checks ports of an Euler solver bit for bit, and times them.\n\nUsage:\n"
            : "Usage:\n",
        stream);
  for (command_name command = 0; command < COMMAND_NONE; command++)
    if (only == COMMAND_NONE || only == command)
      fprintf(stream, "  eulermark %-9s %-10s  %s\n", COMMAND_NAMES[command], COMMANDS[command].operands,
              COMMANDS[command].summary);
  fputs("\nA CASE or TABLE is a built-in name or a file. In a LIST the first value is the default, and "
        "commas give a "
        "run for each.\n\nOptions:\n",
        stream);
  options_print_flags(only, stream);
  fputs("  --help, --version\n\nExamples:\n", stream);
  for (command_name command = 0; command < COMMAND_NONE; command++)
    if (only == COMMAND_NONE || only == command) fputs(COMMANDS[command].examples, stream);
  fputs("\nExit status, the first that applies: 2 bad usage or input, or too large for the memory; 1 a check "
        "failed,\n"
        "the solution left the physical range, or no check ran; 3 a backend that was named cannot run; else "
        "0.\n",
        stream);
}
