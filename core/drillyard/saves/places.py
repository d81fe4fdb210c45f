"""Where campaigns live."""

from pathlib import Path

from drillyard.rules.errors import Refusal
from drillyard.saves.folder import HEAD, Folder


def saves_folder() -> Path:
    if Path("saves").is_dir():
        return Path("saves").absolute()
    from platformdirs import user_data_path

    return user_data_path("drillyard", appauthor=False) / "saves"


def locate(campaign: str) -> Path:
    """A path is taken as it is, and a bare name lies in the saves folder."""
    if not campaign.strip() or "\0" in campaign:
        raise Refusal("A campaign needs a name.")
    if Path(campaign).name == campaign and campaign not in ("..", "~", HEAD):
        return saves_folder() / campaign
    try:
        path = Path(campaign).expanduser().absolute()
    except RuntimeError:
        raise Refusal(f"{campaign} starts with a home folder that does not exist.") from None
    return path.parent if path.name == HEAD else path


def campaigns() -> list[Folder]:
    """Those in the saves folder, the latest played first."""
    found = [Folder(path) for path in saves_folder().glob("*") if path.is_dir()]
    return sorted((f for f in found if f.exists), key=lambda f: (f.stamp() or (b"", 0, 0))[2], reverse=True)
