// What a row of the conversation is, and where its text lies. Nothing here knows what a secret is.

const PERSON = ['composer', 'bridge', 'sdk', 'unclassified', 'slack-ping'];
const MODELS_DOORS = ['response', 'compaction'];
// The model never reads the first two, and the settings hooks answer for the third.
const UNGUARDED_DOORS = ['notice', 'queue', 'hook-context'];
// The output of a typed command arrives under the person's name, in one of these tags.
const COMMAND_OUTPUT = /^<(bash|local-command)-std(out|err)>/;
// Attachments that quote a file, a server or a command. The rest are Claude Code's own notes.
const QUOTING = /file|resource|lines|diagnostics|queued_command|task_status|invoked_skills/;

export function isModels(row) {
  return MODELS_DOORS.includes(row.door) || row.message.role === 'assistant';
}

export function isPersons(origin) {
  return PERSON.includes(origin?.kind);
}

export function isTyped(row) {
  if (row.origin?.tool === 'AskUserQuestion') return true;
  if (!isPersons(row.origin)) return false;
  if (row.door !== 'command') return true;
  return !row.message.isMeta && !row.message.content.some(isCommandOutput);
}

function isCommandOutput(block) {
  return COMMAND_OUTPUT.test(block.text ?? '');
}

// Whether the row's text must not go on unless it has been masked.
export function isGuarded(row) {
  if (isTyped(row) || UNGUARDED_DOORS.includes(row.door)) return false;
  return row.door !== 'attachment' || QUOTING.test(row.message.name ?? '');
}

// The same blocks, with `change` applied to each text. Images and ids stay as they are.
export function mapContent(content, change) {
  if (typeof content === 'string') return change(content);
  return content.map((block) => {
    if (block.type === 'text') return { ...block, text: change(block.text) };
    if (block.content) return { ...block, content: mapContent(block.content, change) };
    return block;
  });
}

// The same for a tool's record. A patch's lines are one text, since a key can span several.
export function mapRecord(value, change, field = '') {
  if (typeof value === 'string') return change(value);
  if (value === null || typeof value !== 'object') return value;
  if (!Array.isArray(value)) {
    const fields = Object.entries(value);
    return Object.fromEntries(fields.map(([name, item]) => [name, mapRecord(item, change, name)]));
  }
  if (field === 'lines' && value.length) return change(value.join('\n')).split('\n');
  return value.map((item) => mapRecord(item, change));
}
