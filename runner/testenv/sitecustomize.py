"""Points imports that lead to another checkout or an old copy of the project at the checkout under test."""
import os
import sys


def read(path):
    if not os.path.isfile(path):
        return ""
    with open(path, "rb") as file:
        return file.read().decode("utf-8", "surrogateescape")


def first_line(path):
    return read(path).partition("\n")[0].strip()


def repository(root):
    """Returns the git folder that the work tree at root shares with the others."""
    git = os.path.join(root, ".git")
    if os.path.isfile(git):
        git = os.path.join(root, first_line(git)[len("gitdir: "):])
    if os.path.isfile(os.path.join(git, "commondir")):
        git = os.path.join(git, first_line(os.path.join(git, "commondir")))
    return os.path.realpath(git)


def same_repository(root):
    """A private checkout is a repository that borrows its objects from the user's."""
    ours, theirs = repository(CHECKOUT), repository(root)
    borrowed = os.path.join(ours, "objects", "info", "alternates")
    if os.path.isfile(borrowed) and os.path.realpath(first_line(borrowed)) == os.path.join(theirs, "objects"):
        return True
    return ours == theirs


def same_code(ours, theirs):
    """Tells a clone of the project from another project, by a package or module that both have."""
    if not os.path.isdir(ours) or not os.path.isdir(theirs):
        return os.path.exists(ours)
    names = set(os.listdir(ours)) & set(os.listdir(theirs))
    return any(not name.startswith("test") and os.path.isfile(os.path.join(ours, name, "__init__.py")) for name in names)


def ours(path):
    """Returns the place in the checkout that path stands for in another one, or else path."""
    real = os.path.realpath(path)
    if not os.path.isabs(path) or "-packages" in real or real.startswith(STANDARD_LIBRARY):
        return path
    root, last, nearest = real, None, True
    while root not in (last, CHECKOUT):
        if os.path.exists(os.path.join(root, ".git")):
            here = os.path.normpath(os.path.join(CHECKOUT, os.path.relpath(real, root)))
            if nearest and same_repository(root) or same_code(here, real):
                return here
            nearest = False
        root, last = os.path.dirname(root), root
    return path


def normal(name):
    return name.lower().replace("-", "_").replace(".", "_")


def project_name():
    for file in ("pyproject.toml", "setup.cfg", "setup.py"):
        for line in read(os.path.join(CHECKOUT, file)).splitlines():
            key, _, value = line.partition("=")
            if key.strip() == "name":
                return normal(value.partition("#")[0].strip(" \"',"))
    return None


def newer_source(site, project):
    """Returns the checkout's source folder if site holds a copy of the project that differs from it."""
    for info in os.listdir(site):
        if not info.endswith(".dist-info") or normal(info.partition("-")[0]) != project:
            continue
        for line in read(os.path.join(site, info, "RECORD")).splitlines():
            file = line.partition(",")[0]
            # A build may write the version into a file.
            if not file.endswith(".py") or "version" in os.path.basename(file) or file.startswith(".."):
                continue
            for source in (os.path.join(CHECKOUT, "src"), CHECKOUT):
                original = os.path.join(source, file)
                if os.path.isfile(original) and read(original) != read(os.path.join(site, file)):
                    return source
    return None


def search_path():
    project = project_name()
    for path in sys.path:
        source = project and path.endswith("-packages") and os.path.isdir(path) and newer_source(path, project)
        if source:
            yield source
        yield ours(path)


class Redirect(object):
    """Wraps the import hook of an editable install."""

    def __init__(self, finder):
        self.finder = finder

    def __getattr__(self, name):
        return getattr(self.finder, name)

    def find_spec(self, name, path=None, target=None):
        spec = self.finder.find_spec(name, path, target)
        if not spec or not spec.has_location or not spec.origin.endswith(".py"):
            return spec
        origin = ours(spec.origin)
        if origin == spec.origin:
            return spec
        from importlib.util import spec_from_file_location
        return spec_from_file_location(name, origin) if os.path.exists(origin) else None


HERE = os.path.dirname(os.path.abspath(__file__))
sys.path[:] = [path for path in sys.path if path != HERE]

if sys.version_info[0] >= 3 and "TWOENGINES_CHECKOUT" in os.environ:
    CHECKOUT = os.path.realpath(os.environ["TWOENGINES_CHECKOUT"])
    STANDARD_LIBRARY = os.path.realpath(os.path.dirname(os.__file__))
    try:
        sys.path[:] = list(search_path())
    except OSError:  # a test may run Python as a user who cannot read the checkout
        pass
    sys.meta_path[:] = [
        Redirect(finder) if "editable" in getattr(finder, "__module__", "") else finder for finder in sys.meta_path
    ]

# This file stands in front of the installation's own, which must still run.
this = sys.modules.pop(__name__)
try:
    __import__(__name__)
except ImportError:
    sys.modules[__name__] = this
