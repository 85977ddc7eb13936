"""Transcript records, in the shapes that Claude Code writes."""

import json

COMPACTION = {"type": "system", "subtype": "compact_boundary"}


def prompt(content, **more):
    return {"type": "user", "message": {"role": "user", "content": content}, **more}


def reply(text="Done.", blocks=None, **message):
    content = blocks or [{"type": "text", "text": text}]
    return {"type": "assistant", "message": {"content": content, **message}}


def usage(tokens, **message):
    third = tokens // 3
    counts = {"cache_creation_input_tokens": third, "cache_read_input_tokens": third}
    counts.update(input_tokens=tokens - 2 * third, output_tokens=777)
    return reply(usage=counts, **message)


def append(path, *records):
    with path.open("a") as file:
        file.writelines(f"{json.dumps(record)}\n" for record in records)
    return path
