"""The lock files of common tools, each with the command that writes it."""

from __future__ import annotations

LOCK_FILES = {
    "uv.lock": "uv lock",
    "poetry.lock": "poetry lock",
    "pdm.lock": "pdm lock",
    "Pipfile.lock": "pipenv lock",
    "pixi.lock": "pixi lock",
    "package-lock.json": "npm install",
    "npm-shrinkwrap.json": "npm install",
    "pnpm-lock.yaml": "pnpm install",
    "yarn.lock": "yarn install",
    "bun.lock": "bun install",
    "bun.lockb": "bun install",
    "deno.lock": "deno install",
    "Cargo.lock": "cargo update --workspace",
    "go.sum": "go mod tidy",
    "Gemfile.lock": "bundle install",
    "composer.lock": "composer update",
    "mix.lock": "mix deps.get",
    "pubspec.lock": "dart pub get",
    "Podfile.lock": "pod install",
    "Package.resolved": "swift package resolve",
    "packages.lock.json": "dotnet restore",
    "flake.lock": "nix flake lock",
    ".terraform.lock.hcl": "terraform providers lock",
}
