"""fusion compare: rules, single cues and baselines on held-out trials."""

import json
from argparse import Namespace
from contextlib import nullcontext

from fusion_nodes.cli.common import given_parameters, output_file, print_table, stage
from fusion_nodes.learn.intent.compare import compare_fusion
from fusion_nodes.reports.comparison import HEADER, comparison_page, rows


def run(options: Namespace) -> None:
    with output_file(options.report, ".html", ".htm") if options.report else nullcontext() as draft:
        comparison = compare_fusion(options.train, options.test, given_parameters(options), stage)
        if draft:
            draft.write_text(comparison_page(comparison), "utf-8")
    if not options.json:
        print_table(HEADER, rows(comparison))
        print(
            f"Cross-validation on the training trials picks {comparison.chosen}.",
            *comparison.notes,
            sep="\n",
        )
        return
    for each in comparison.methods:
        line = {
            "kind": each.kind,
            "method": each.name,
            "chosen": (each.kind, each.name) == ("rule", comparison.chosen),
        }
        for name, estimate in each.estimates.items():
            line |= {name: estimate.value, f"{name}_interval": estimate[1:]}
        print(json.dumps(line | {"order_effect": each.order_effect}))
