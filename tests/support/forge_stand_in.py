"""Plays gh or glab, by the name it is run under. Its pull requests are a JSON file beside it."""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path

program = Path(sys.argv[0])
is_github = program.name == "gh"
store = program.with_name("forge.json")
forge = json.loads(store.read_text())
forge["calls"].append({"words": [program.name, *sys.argv[1:]], "at": time.time()})
store.write_text(json.dumps(forge))

parser = argparse.ArgumentParser(allow_abbrev=False)
parser.add_argument("words", nargs="+")
for flag in ("--hostname", "--repo", "--title"):
    parser.add_argument(flag)
if is_github:
    for flag in ("--base", "--body", "--state", "--json"):
        parser.add_argument(flag)
    parser.add_argument("--head", dest="branch")
else:
    parser.add_argument("--source-branch", dest="branch")
    parser.add_argument("--target-branch", dest="base")
    parser.add_argument("--description", dest="body")
    for flag in ("--head", "--output"):
        parser.add_argument(flag)
    for flag in ("--all", "--yes"):
        parser.add_argument(flag, action="store_true")
given = parser.parse_args()
action = given.words[1]
repository = os.path.basename(given.repo or os.getcwd())
if refusal := forge["refusals"].get(f"{action} {given.hostname or repository}"):
    sys.exit(refusal)


def shown(pull):
    if is_github:
        return {**pull, "state": pull["state"].upper(), "headRefOid": pull["commit"]}
    names = {"iid": "number", "web_url": "url", "sha": "commit", "description": "body"}
    state = pull["state"].replace("open", "opened")
    return {"state": state, **{theirs: pull[ours] for theirs, ours in names.items()}}


pulls = forge["pulls"].setdefault(repository, [])
if action == "list":
    print(json.dumps([shown(pull) for pull in pulls if pull["branch"] == given.branch]))
elif action == "create":
    commit = subprocess.check_output(["git", "rev-parse", f"origin/{given.branch}"], text=True)
    number = len(pulls) + 1
    url = f"https://forge.invalid/{repository}/{number}"
    made = {"number": number, "url": url, "state": "open", "commit": commit.strip()}
    pulls.append(made | {key: getattr(given, key) for key in ("branch", "base", "title", "body")})
    print(url)
elif action in ("edit", "update"):
    pulls[int(given.words[2]) - 1].update(title=given.title, body=given.body)
store.write_text(json.dumps(forge))
