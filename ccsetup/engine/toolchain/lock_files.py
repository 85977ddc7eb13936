"""The lock files of common tools."""

from __future__ import annotations


class Commands:
    def __init__(self, write: str, install: str = "") -> None:
        self.write = write  # Brings the lock file up to date.
        self.install = install  # Installs what it lists. Empty where there is none to propose.


LOCK_FILES = {
    "uv.lock": Commands("uv lock", "uv sync"),
    "poetry.lock": Commands("poetry lock", "poetry install"),
    "pdm.lock": Commands("pdm lock", "pdm sync"),
    "Pipfile.lock": Commands("pipenv lock", "pipenv sync --dev"),
    "pixi.lock": Commands("pixi lock", "pixi install"),
    "pnpm-lock.yaml": Commands("pnpm install", "pnpm install --frozen-lockfile"),
    "yarn.lock": Commands("yarn install", "yarn install --frozen-lockfile"),
    "bun.lock": Commands("bun install", "bun install --frozen-lockfile"),
    "bun.lockb": Commands("bun install", "bun install --frozen-lockfile"),
    "package-lock.json": Commands("npm install", "npm ci"),
    "deno.lock": Commands("deno install", "deno install"),
    "Gemfile.lock": Commands("bundle install", "bundle install"),
    "composer.lock": Commands("composer update", "composer install"),
    "Cargo.lock": Commands("cargo update --workspace", "cargo fetch"),
    "go.sum": Commands("go mod tidy", "go mod download"),
    "mix.lock": Commands("mix deps.get", "mix deps.get"),
    "pubspec.lock": Commands("dart pub get", "dart pub get"),
    "packages.lock.json": Commands("dotnet restore", "dotnet restore"),
    "npm-shrinkwrap.json": Commands("npm install"),
    "Podfile.lock": Commands("pod install"),
    "Package.resolved": Commands("swift package resolve"),
    "flake.lock": Commands("nix flake lock"),
    ".terraform.lock.hcl": Commands("terraform providers lock"),
}
# These pin dependencies too, for no one tool.
OTHER_PATTERNS = ("*.lock", "requirements*.txt", "gradle.lockfile")
