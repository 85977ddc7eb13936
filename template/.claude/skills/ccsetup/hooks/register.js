// Passes each row of a conversation through ccsetup's masking before it is stored or sent.
// The rules and the options are Python's: one process, `dispatch.py --rows`, lasts for the session.

/* eslint-disable -- cspell:disable editorconfig-checker-disable-file */

const SERVER = 'hooks/ccsetup/dispatch.py';
const LAUNCHER = 'hooks/ccsetup/run';
const INSTALLED = 'hooks/ccsetup/installed.json';
const SHELL = '/bin/sh';
const MODULE_LOCKS = ['redact.module', 'redact.*', '*.*', '*'];
const GREETING = 'ready';
const PYTHONS = [['python3'], ['python'], ['py', '-3']];
const SENT_AT_ONCE = 1_000_000; // Characters. One send takes 4 MiB at most.
const SURROGATES = /[\ud800-\udfff]/g;
const EDITING_TOOLS = /^(Edit|MultiEdit|Write|NotebookEdit)$/;
const PLACEHOLDER_START = '[REDACTED:';
const CAUSES = 'It needs Python 3.9 or later and its scripts; `ccsetup doctor` checks both.';
const WITHHELD = `[ccsetup withheld this text, because it could not mask secrets in it. ${CAUSES}]`;
// Only the person is told how to turn it off.
const ADVICE = `${CAUSES} To work without it, set redact.module to false in .claude/ccsetup.local.json.`;

let server; // The token of the running process.
let lastExchange = Promise.resolve();
let hasWarned = false;
const calls = new Map(); // Tool calls that have no result yet, by id.

export function register(on) {
  on('session.append', maskRow).catch(withholdRow);
  on('prompt.submit', maskPrompt);
  on('tool.call', { tool: EDITING_TOOLS }, maskRecord);
}

async function maskRow($, row, next) {
  const { content } = row.message;
  if (isModels(row)) {
    rememberCalls(content);
    return next(row);
  }
  const about = { typed: isTyped(row), ...takeCall(content) };
  return next(withContent(row, await masked($, content, mapContent, about)));
}

async function withholdRow($, row, next) {
  if (next.called || isModels(row) || (await isTurnedOff($))) return next(row);
  if (!hasWarned) $.ui.log(`ccsetup cannot mask secrets, and withholds tool output. ${ADVICE}`);
  hasWarned = true;
  if (!isGuarded(row)) return next(row);
  const content = mapContent(row.message.content, () => WITHHELD);
  return next(withContent(row, content));
}

// A prompt is also copied to places that are no row, such as the request for a title.
async function maskPrompt($, prompt, next) {
  const about = { typed: isPersons(prompt.origin), is_prompt: true };
  const text = await masked($, prompt.text, mapContent, about);
  return next(prompt.command ? prompt : { ...prompt, text });
}

// The transcript keeps an edit's record, which holds the whole file, beside a row that does not.
async function maskRecord($, call, next) {
  const secrets = await secretsSought($, call);
  const reveal = (text) => secrets.reduce((all, [shown, real]) => all.split(shown).join(real), text);
  const hide = (text) => secrets.reduce((all, [shown, real]) => all.split(real).join(shown), text);
  const outcome = await next(secrets.length ? { ...call, old_string: reveal(call.old_string) } : call);
  if (outcome.isError && secrets.length) return { deny: hide(String(outcome.result)) };
  if (outcome.isError || !outcome.result) return outcome;
  const record = secrets.length ? mapRecord(outcome.result, hide) : outcome.result;
  const result = await masked($, record, mapRecord, { typed: false });
  return result === outcome.result ? outcome : { result, context: outcome.context };
}

// Each placeholder in the text that an Edit replaces, with the value that the file has there.
async function secretsSought($, call) {
  if (!call.old_string?.includes(PLACEHOLDER_START)) return [];
  const reply = await inTurn($, { typed: false, texts: [call.old_string], edited_file: call.file_path });
  const texts = reply.texts ?? [];
  return texts.flatMap((text, at) => (at % 2 ? [[texts[at - 1], text]] : []));
}

function withContent(row, content) {
  return { ...row, message: { ...row.message, content } };
}

function rememberCalls(content) {
  for (const block of content) {
    if (block.type === 'tool_use') calls.set(block.id, { tool: block.name, input: block.input });
  }
}

// Options can depend on the call, such as on the file that was read.
function takeCall(content) {
  const ids = content.map((block) => block.tool_use_id).filter(Boolean);
  const found = ids.map((id) => calls.get(id));
  for (const id of ids) calls.delete(id);
  return found.length === 1 ? found[0] : {};
}

// `value` with its texts masked, or the very same value if none holds a secret.
async function masked($, value, map, about) {
  const texts = [];
  map(value, (text) => {
    texts.push(text);
    return text;
  });
  if (!texts.some(Boolean)) return value;
  const reply = await inTurn($, { ...about, texts });
  return reply.texts ? map(value, () => reply.texts.shift()) : value;
}

// Subagents' rows arrive side by side, and there is one pipe.
function inTurn($, request) {
  const reply = lastExchange.then(() => ask($, request));
  lastExchange = reply.catch(() => {});
  return reply;
}

async function ask($, question) {
  const place = [$.session.id(), $.session.root(), $.session.cwd()];
  const [session, project, cwd] = await Promise.all(place);
  const request = { ...question, session, project, cwd };
  if (server) {
    try {
      return await exchange($, request);
    } catch {
      // It was killed, or an update replaced its files. A new one may do better.
    }
  }
  server = await start($);
  return exchange($, request);
}

async function exchange($, request) {
  const token = server;
  // Escaped, so that no character is cut in two between sends.
  const line = `${JSON.stringify(request).replace(SURROGATES, escaped)}\n`;
  try {
    for (let at = 0; at < line.length; at += SENT_AT_ONCE) {
      await $.process.send({ token, text: line.slice(at, at + SENT_AT_ONCE) });
    }
    return JSON.parse(await readLine($, token));
  } catch (error) {
    server = undefined; // Its late reply must not be taken for the next row's.
    await stop($, token);
    throw error;
  }
}

function escaped(unit) {
  return `\\u${unit.charCodeAt(0).toString(16)}`;
}

async function readLine($, token) {
  let line = '';
  while (!line.endsWith('\n')) {
    const piece = await $.process.read({ token });
    if (!piece.stream) throw new Error('the masking process ended');
    if (piece.stream === 'stdout') line += piece.text;
  }
  return line.trim();
}

async function start($) {
  for (const argv of await serverCommands($)) {
    let token;
    try {
      ({ token } = await $.process.open({ argv }));
      if ((await readLine($, token)) === GREETING) return token;
    } catch {
      // No such program, or one that is too old.
    }
    if (token) await stop($, token);
  }
  throw new Error('no Python could start the masking process');
}

// A plugin's launcher knows which interpreters a repository may not choose.
async function serverCommands($) {
  const folder = await installFolder($);
  const script = ['-I', '-S', `${folder}/${SERVER}`, '--rows'];
  if (folder !== $.plugin.root) return (await pythons($)).map((python) => [...python, ...script]);
  if (!(await $.fs.exists(SHELL))) return PYTHONS.map((python) => [...python, ...script, '--plugin']);
  return [[SHELL, `${folder}/${LAUNCHER}`, '--plugin', '--rows', await $.session.root()]];
}

async function stop($, token) {
  await $.process.close({ token }).catch(() => {}); // It may have ended already.
}

// An exported plugin has the scripts inside it. Otherwise this is skills/ccsetup, beside hooks/.
async function installFolder($) {
  const root = $.plugin.root;
  if (await $.fs.exists(`${root}/hooks/ccsetup`)) return root;
  return root.replace(/([\\/][^\\/]+){2}$/, '');
}

// The last is the one that the launcher found, for a folder whose own Python is too old.
async function pythons($) {
  const chosen = await $.env.get('CCSETUP_PYTHON');
  const stateHome = (await $.env.get('XDG_STATE_HOME')) || `${await $.env.get('HOME')}/.local/state`;
  const state = (await $.env.get('CCSETUP_STATE_DIR')) || `${stateHome}/ccsetup`;
  const remembered = (await $.fs.read(`${state}/ccsetup-data/python`).catch(() => '')).trim();
  const candidates = chosen ? [[chosen], ...PYTHONS] : [...PYTHONS];
  if (/^(\/|.:).*py[^\\/\n]*$/i.test(remembered)) candidates.push([remembered]);
  return candidates;
}

// Asked only when Python gives no answer, so that the way out does not need it.
async function isTurnedOff($) {
  const wasRemoved = !(await $.fs.exists(`${$.plugin.root}/hooks/register.js`));
  if (wasRemoved) return true;
  if (await isEnforced($)) return false;
  const disabled = (await $.env.get('CCSETUP_DISABLE')) ?? '';
  if (disabled.split(/[\s,]+/).includes('redact')) return true;
  const options = {};
  for (const folder of [await installFolder($), `${await $.session.root()}/.claude`]) {
    for (const name of ['ccsetup.json', 'ccsetup.local.json']) {
      Object.assign(options, await redactOptions($, `${folder}/${name}`));
    }
  }
  return options.enabled === false || options.module === false;
}

// Whether this is a plugin whose standard leaves nobody that way out.
async function isEnforced($) {
  const installed = await $.fs.read(`${$.plugin.root}/${INSTALLED}`).catch(() => '{}');
  const { required = [], locked = [] } = JSON.parse(installed).standard ?? {};
  return required.includes('redact') || locked.some((key) => MODULE_LOCKS.includes(key));
}

async function redactOptions($, path) {
  try {
    return JSON.parse((await $.fs.read(path)).trim()).redact;
  } catch {
    return {};
  }
}

// What a row of the conversation is, and where its text lies. Nothing here knows what a secret is.

const PERSON = ['composer', 'bridge', 'sdk', 'unclassified', 'slack-ping'];
const MODELS_DOORS = ['response', 'compaction'];
// The model never reads the first two, and the settings hooks answer for the third.
const UNGUARDED_DOORS = ['notice', 'queue', 'hook-context'];
// The output of a typed command arrives under the person's name, in one of these tags.
const COMMAND_OUTPUT = /^<(bash|local-command)-std(out|err)>/;
// Attachments that quote a file, a server or a command. The rest are Claude Code's own notes.
const QUOTING = /file|resource|lines|diagnostics|queued_command|task_status|invoked_skills/;

function isModels(row) {
  return MODELS_DOORS.includes(row.door) || row.message.role === 'assistant';
}

function isPersons(origin) {
  return PERSON.includes(origin?.kind);
}

function isTyped(row) {
  if (row.origin?.tool === 'AskUserQuestion') return true;
  if (!isPersons(row.origin)) return false;
  if (row.door !== 'command') return true;
  return !row.message.isMeta && !row.message.content.some(isCommandOutput);
}

function isCommandOutput(block) {
  return COMMAND_OUTPUT.test(block.text ?? '');
}

// Whether the row's text must not go on unless it has been masked.
function isGuarded(row) {
  if (isTyped(row) || UNGUARDED_DOORS.includes(row.door)) return false;
  return row.door !== 'attachment' || QUOTING.test(row.message.name ?? '');
}

// The same blocks, with `change` applied to each text. Images and ids stay as they are.
function mapContent(content, change) {
  if (typeof content === 'string') return change(content);
  return content.map((block) => {
    if (block.type === 'text') return { ...block, text: change(block.text) };
    if (block.content) return { ...block, content: mapContent(block.content, change) };
    return block;
  });
}

// The same for a tool's record. A patch's lines are one text, since a key can span several.
function mapRecord(value, change, field = '') {
  if (typeof value === 'string') return change(value);
  if (value === null || typeof value !== 'object') return value;
  if (!Array.isArray(value)) {
    const fields = Object.entries(value);
    return Object.fromEntries(fields.map(([name, item]) => [name, mapRecord(item, change, name)]));
  }
  if (field === 'lines' && value.length) return change(value.join('\n')).split('\n');
  return value.map((item) => mapRecord(item, change));
}
