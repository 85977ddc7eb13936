"""Several repositories, each with a remote."""

from ccsetup.repo.target import SETTINGS
from support import USERS_SETTINGS, Folder, Repository


class Fleet(Folder):
    def __init__(self, root, template):
        super().__init__(root)
        self.template = template

    def member(self, name, hooks="guard"):
        """A checkout, pushed to a bare remote of its own."""
        repo = Repository(self / name, self.template).init()
        repo.write(SETTINGS, USERS_SETTINGS)
        repo.write("app.py", "")
        (repo.new(hooks) if hooks else repo).commit()
        repo.git("clone", "--quiet", "--bare", ".", self.remote(name).root)
        repo.git("remote", "add", "origin", self.remote(name).root)
        repo.git("fetch", "--quiet")
        return repo

    def remote(self, name):
        return Folder(self.root.parent / "remotes" / f"{name}.git")

    def rows(self, *words, status=0):
        listed = self.run("fleet", *words, "--json", status=status).json["repositories"]
        return {row["repository"]: row for row in listed}

    def states(self, *words, status=0):
        return {name: row["state"] for name, row in self.rows(*words, status=status).items()}

    def host(self, name, url):
        """Give origin a host's URL, which git turns back into the local remote."""
        repo = Folder(self / name)
        repo.git("config", "--global", f"url.{self.remote(name).root}.insteadOf", url)
        repo.git("config", "remote.origin.url", url)
