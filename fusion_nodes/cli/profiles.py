"""fusion profiles: what has been learnt of the people in a gallery."""

from argparse import Namespace

from fusion_nodes.cli.common import print_table
from fusion_nodes.errors import BadInput
from fusion_nodes.identity.gallery import locked, read_gallery
from fusion_nodes.identity.profile_file import read_profiles, write_profiles


def run(options: Namespace) -> None:
    read_gallery(options.gallery)
    with locked(options.gallery):
        profiles = read_profiles(options.gallery)
        if options.action == "list":
            print_table(["name", "learnt"], ([name, str(each)] for name, each in profiles.items()))
        elif profiles.pop(options.name, None):
            write_profiles(options.gallery, profiles)
            print(f"Deleted the profile of {options.name}.")
        else:
            raise BadInput(f"{options.gallery}: '{options.name}' has no profile.")
