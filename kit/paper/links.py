"""Links that open a public repository on Binder."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from kit.play.checked import instance
from kit.play.objections import Illegal, impossible

BINDER = "https://mybinder.org"
START, APP = "notebooks/start.ipynb", "notebooks/app.ipynb"

# How GitHub, GitLab, Bitbucket and Codeberg go on after a repository's name, on the page of a folder or a file.
PAGE = re.compile(r"(?:-/)?(?:tree|blob|src(?:/branch|/tag|/commit)?)/(?P<ref>[^/]+)/?(?P<path>.*)")


class BinderLinks(NamedTuple):
    """The addresses of the JupyterLab view and the app view."""

    lab: str
    app: str

    @property
    def badges(self) -> str:
        """Markdown for a README."""
        views = {"Open in JupyterLab": self.lab, "Open the app": self.app}
        return "\n".join(f"[![{words}]({BINDER}/badge_logo.svg)]({link}) {words}" for words, link in views.items())

    def __repr__(self) -> str:
        return f"JupyterLab: {self.lab}\nApp:        {self.app}\n\nBadges, for a README:\n{self.badges}"


def binder_links(repository: str, notebook: str | None = None, *, ref: str | None = None) -> BinderLinks:
    """Links that open a notebook of a public git repository on Binder, at a branch, tag or commit `ref`.

    >>> binder_links("https://github.com/club/desert.git", "notebooks/Our raid.ipynb").app
    'https://mybinder.org/v2/gh/club/desert/HEAD?urlpath=voila/render/notebooks/Our%2520raid.ipynb'
    """
    address = instance(repository, str, "the repository").strip()
    if not all(str(each).strip().isprintable() for each in (address, notebook, ref)):
        raise impossible("Binder", "The address, notebook or ref has a letter that can't be printed. Type it again.")
    spec, rest = _repository(address)
    page = PAGE.fullmatch(rest)
    if notebook is None and page and page["path"].endswith(".ipynb"):
        # Only a ref that is given can show that a branch's name has a slash in it.
        whole = unquote(f"{page['ref']}/{page['path']}")
        notebook = whole.removeprefix(f"{ref}/") if ref and whole.startswith(f"{ref}/") else unquote(page["path"])
    ref = ref or (unquote(page["ref"]) if page else "HEAD")
    root = f"{BINDER}/v2/{spec}/{quote(str(ref), safe='')}?urlpath="
    lab, app = (START, APP) if notebook is None else [_inside(str(notebook))] * 2
    # A path is escaped once for Jupyter, and again for Binder, which hands it on.
    return BinderLinks(root + quote(f"lab/tree/{quote(lab)}"), root + quote(f"voila/render/{quote(app)}"))


def _repository(address: str) -> tuple[str, str]:
    """A repository as Binder names it, and whatever followed it in the address."""
    web = re.sub(r"^(?:ssh://)?git@([^:/]+)(?::\d+/|[:/])", r"https://\1/", address).removeprefix("git+")
    try:
        url = urlsplit(web if "://" in web else f"https://{web}")
    except ValueError:
        raise _unusable(address) from None
    if "@" in url.netloc:
        raise impossible(
            "Binder", "The address has a user name or password in it, which the link would give away. Cut that out."
        )
    host, path = url.netloc.lower().removeprefix("www."), url.path.strip("/")
    if url.scheme not in ("http", "https") or not re.fullmatch(r"[\w-]+(\.[\w-]+)+(:\d+)?", host) or not path:
        raise _unusable(address)
    if host in ("github.com", "gist.github.com"):
        found = re.fullmatch(r"([\w.-]+/[\w.-]+?)(?:\.git)?(?:/(.*))?", path)
        if not found:
            raise _unusable(address)
        return f"{'gh' if host == 'github.com' else 'gist'}/{found[1]}", found[2] or ""
    project, _, rest = path.partition("/-/")
    if host == "gitlab.com":
        return f"gl/{quote(project.removesuffix('.git'), safe='')}", rest
    if source := re.fullmatch(r"([^/]+/[^/]+)/(src/.+)", path):
        project, rest = source.groups()
    return f"git/{quote(f'{url.scheme}://{url.netloc}/{project}', safe='')}", rest


def _unusable(address: str) -> Illegal:
    mend = "Push your folder to a public one, and give its address, such as https://github.com/NAME/REPOSITORY."
    return impossible("Binder", f"{address!r:.80} is not a repository that Binder can fetch. {mend}")


def _inside(notebook: str) -> str:
    path = PurePosixPath(notebook.strip().replace("\\", "/"))
    if path.suffix != ".ipynb" or path.is_absolute() or ".." in path.parts or path.parts[0].endswith(":"):
        mend = f"Give its path from the top of the repository, such as {START}."
        raise impossible("Binder", f"{notebook!r:.80} is not a notebook in the repository. {mend}")
    return str(path)
