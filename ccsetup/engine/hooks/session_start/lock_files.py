"""The lock files that say what a checkout needs installed, each with the command that does it."""

from __future__ import annotations

INSTALLS = {
    "uv.lock": "uv sync",
    "poetry.lock": "poetry install",
    "pdm.lock": "pdm sync",
    "Pipfile.lock": "pipenv sync --dev",
    "pixi.lock": "pixi install",
    "pnpm-lock.yaml": "pnpm install --frozen-lockfile",
    "yarn.lock": "yarn install --frozen-lockfile",
    "bun.lock": "bun install --frozen-lockfile",
    "bun.lockb": "bun install --frozen-lockfile",
    "package-lock.json": "npm ci",
    "deno.lock": "deno install",
    "Gemfile.lock": "bundle install",
    "composer.lock": "composer install",
    "Cargo.lock": "cargo fetch",
    "go.sum": "go mod download",
    "mix.lock": "mix deps.get",
    "pubspec.lock": "dart pub get",
    "packages.lock.json": "dotnet restore",
}
# These pin dependencies too, with no one command to propose.
OTHER_PATTERNS = ("*.lock", "requirements*.txt", "npm-shrinkwrap.json", "gradle.lockfile")
