"""fusion migrate: a bag of our older messages, rewritten so that live nodes can hear it."""

from argparse import Namespace
from typing import Any

from rosbags.serde import SerdeError

from fusion_nodes.bags.migration import is_ours, migrated
from fusion_nodes.bags.reader import Bag, open_bag
from fusion_nodes.bags.types import Types
from fusion_nodes.bags.writer import new_bag
from fusion_nodes.cli.common import progress
from fusion_nodes.errors import BadInput

_NO_HASH = "RIHS01_" + "0" * 64  # how ROS writes a hash that is not known


def run(options: Namespace) -> None:
    types, written = Types(), 0
    with open_bag(options.bag) as bag, new_bag(options.output) as writer:
        copies: dict[tuple[str, str], Any] = {}
        for each in bag.all_connections:
            if (each.topic, each.msgtype) not in copies:
                copies[each.topic, each.msgtype] = _connection(writer, each, bag, types)
        total = max(bag.count(lambda _: True), bag.metadata.counts.total())
        try:
            for each, nanoseconds, raw in progress(migrated(bag, types), total, "messages"):
                writer.write(copies[each.topic, each.msgtype], nanoseconds, raw)
                written += 1
        except (SerdeError, ValueError) as error:
            raise BadInput(
                f"{options.bag}: message {written + 1} cannot be decoded ({error}). "
                "Nothing was written. 'fusion replay' skips such messages."
            ) from None
        if written < total:
            raise BadInput(
                f"{options.bag}: only {written} of its {total} messages can be read. "
                "Nothing was written. Mend it with 'ros2 bag reindex'."
            )
    print(f"Wrote {written} messages to {options.output}.")
    for problem in bag.problems:
        print(f"bag: {problem}")


def _connection(writer: Any, old: Any, bag: Bag, types: Types) -> Any:
    kept = {"offered_qos_profiles": bag.metadata.qos.get(old.topic) or old.ext.offered_qos_profiles}
    if is_ours(old):
        types.messages.type_of(old.msgtype)
        return writer.add_connection(old.topic, old.msgtype, typestore=types.store, **kept)
    definition, digest = old.msgdef.data, old.digest or _NO_HASH
    return writer.add_connection(old.topic, old.msgtype, msgdef=definition, rihs01=digest, **kept)
