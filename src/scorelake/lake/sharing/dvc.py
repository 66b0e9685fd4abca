"""Sets DVC up and runs it. Its settings are written directly, since each call takes a second."""

import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from configobj import ConfigObj, ConfigObjError  # type: ignore[import-untyped]

from scorelake.errors import LakeError, SettingsError
from scorelake.lake.ingest.buckets import INSTALL_EXTRA
from scorelake.lake.project import S3
from scorelake.readers.redaction import redact
from scorelake.wording import UNDECODED_BYTE

REMOTE = "scorelake"
PHONING_HOME = ("analytics", "check_update")
CREDENTIAL_IN_URL = re.compile(r"://[^/]*:.*@|://.*\?")
QUIET = {"DVC_NO_ANALYTICS": "1", "CI": "1"}
"""`CI` is the only variable that turns DVC's update check off."""
NEW_REPOSITORY = {
    ".gitignore": "/config.local\n/tmp\n/cache\n",
    "config": (
        "[core]\n    analytics = false\n    check_update = false\n"
        '[cache]\n    type = "reflink,hardlink,copy"\n'
    ),
}


def is_in_git(root: Path) -> bool:
    return any((folder / ".git").exists() for folder in (root, *root.parents))


def find_repository(root: Path) -> Path | None:
    """The `.dvc` folder that serves the project. One beyond its git repository does not."""
    for folder in (root, *root.parents):
        if (folder / ".dvc").is_dir():
            return folder / ".dvc"
        if (folder / ".git").exists():
            break
    return None


def create_repository(root: Path) -> None:
    (root / ".dvc").mkdir()
    for name, text in NEW_REPOSITORY.items():
        (root / ".dvc" / name).write_text(text, encoding="utf-8")


def remote_url(typed: str) -> str:
    """A folder is named in full, so that a clone in another place finds it."""
    if not typed.strip():
        raise SettingsError("is empty.", "--remote", f"Name a folder or {S3}BUCKET/FOLDER.")
    if CREDENTIAL_IN_URL.search(typed):
        fix = "Leave it out, and give credentials in the environment or in .dvc/config.local."
        raise SettingsError("seems to hold a credential, which would be stored.", "--remote", fix)
    url = typed if "://" in typed else os.path.abspath(os.path.expanduser(typed))
    if UNDECODED_BYTE.search(url):
        raise SettingsError("is not UTF-8, which DVC needs.", "--remote", "Name another place.")
    return url


def configure(root: Path, url: str | None = None) -> None:
    """Choices that the repository has made already stand, its default remote among them."""
    shared, local = _configs(root)
    core = shared.get("core", {})
    wanted = {name: "false" for name in PHONING_HOME if name not in core}
    wanted |= local.get("core", {})
    # Whether there is git differs from copy to copy, so it is no setting to share.
    wanted.pop("no_scm", None)
    if not is_in_git(Path(shared.filename).parent):
        wanted["no_scm"] = "true"
    if wanted != local.get("core", {}):
        local["core"] = wanted
        local.write()
    if url:
        shared.setdefault("core", {}).setdefault("remote", REMOTE)
        shared.setdefault(_section(REMOTE), {})["url"] = url
        shared.write()


def choose_remote(root: Path) -> str:
    """The remote that `init` named, or else DVC's default, which may be a global one."""
    from dvc.dirs import global_config_dir, system_config_dir  # type: ignore[import-untyped]

    machine = [
        _read(Path(folder, "config")) for folder in (system_config_dir(), global_config_dir())
    ]
    settings = ConfigObj(interpolation=False)
    for level in (*machine, *_configs(root)):
        settings.merge(level)
    name: str | None = settings.get("core", {}).get("remote")
    if _section(REMOTE) in settings:
        name = REMOTE
    if not name:
        raise _no_remote(root)
    url = settings.get(_section(name), {}).get("url", "")
    if url.startswith(S3) and find_spec("dvc_s3") is None:
        what = "is the DVC remote, and support for S3 is not installed."
        raise SettingsError(what, redact(url), INSTALL_EXTRA)
    return name


def run(root: Path, *arguments: str, fix: str) -> None:
    finished = subprocess.run(
        [sys.executable, "-P", "-m", "dvc", *arguments],
        cwd=root,
        env=os.environ | QUIET,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if finished.returncode:
        said = [line.strip() for line in finished.stderr.splitlines() if line.strip()]
        errors = [line.removeprefix("ERROR: ") for line in said if line.startswith("ERROR: ")]
        cause = redact(" ".join(errors[:2] or said[-3:]))
        raise LakeError(f"`dvc {arguments[0]}` failed: {cause}", fix=fix)


def _configs(root: Path) -> tuple[ConfigObj, ConfigObj]:
    repository = find_repository(root)
    if repository is None:
        raise _no_remote(root)
    return _read(repository / "config"), _read(repository / "config.local")


def _read(path: Path) -> ConfigObj:
    try:
        return ConfigObj(str(path), encoding="utf-8", interpolation=False, indent_type="    ")
    except (ConfigObjError, UnicodeDecodeError) as error:
        line = getattr(error, "line_number", None)  # the line itself could hold a credential
        where = f"{path}, line {line}" if line else str(path)
        raise SettingsError("is not valid as DVC's settings.", where, "Mend it.") from None


def _section(remote: str) -> str:
    return f'remote "{remote}"'


def _no_remote(root: Path) -> SettingsError:
    fix = f"Name one: scorelake init --remote FOLDER, or --remote {S3}BUCKET/FOLDER."
    return SettingsError("has no DVC remote.", str(root), fix)
