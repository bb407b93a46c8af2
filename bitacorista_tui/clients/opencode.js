// Written by `bitacorista setup`. It passes OpenCode's events to `bitacorista hook`, in Claude Code's form.
import { spawnSync } from "node:child_process"

const [PROGRAM, ...ARGUMENTS] = ["bitacorista", "hook"]
const GUARDED = ["bash", "write", "edit", "multiedit", "apply_patch"]

export const Bitacorista = async ({ directory, client }) => {
  const parents = new Map() // of subagents' sessions
  const replies = new Map()
  const notes = new Map() // for the assistant, by tool call
  const started = new Set()

  // It waits, since `opencode run` exits as soon as the session is idle. A failure says nothing.
  function hook(name, session, fields) {
    const ids = parents.has(session) ? { session_id: parents.get(session), agent_id: session } : { session_id: session }
    const input = JSON.stringify({ client: "opencode", hook_event_name: name, cwd: directory, ...ids, ...fields })
    try {
      const output = JSON.parse(spawnSync(PROGRAM, ARGUMENTS, { input, encoding: "utf8", timeout: 10000 }).stdout || "{}")
      if (output.systemMessage) client.tui.showToast({ body: { message: output.systemMessage, variant: "warning" } }).catch(() => {})
      return output.hookSpecificOutput ?? {}
    } catch {
      return {}
    }
  }

  return {
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const prompt = parts.filter((part) => part.type === "text" && !part.synthetic).map((part) => part.text).join("\n\n")
      const answers = started.has(sessionID) ? [] : [hook("SessionStart", sessionID, { source: "resume" })]
      started.add(sessionID)
      answers.push(hook("UserPromptSubmit", sessionID, { prompt }))
      const text = answers.map((answer) => answer.additionalContext).filter(Boolean).join("\n\n")
      const id = `${parts.at(-1)?.id ?? "prt_"}b` // parts are kept in the order of their ids
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },
    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      if (!GUARDED.includes(tool)) return
      const answer = hook("PreToolUse", sessionID, { tool_name: tool, tool_input: args })
      if (answer.permissionDecision === "deny") throw new Error(answer.permissionDecisionReason)
      if (answer.additionalContext) notes.set(callID, answer.additionalContext)
    },
    "tool.execute.after": async ({ tool, sessionID, callID, args }, output) => {
      const note = tool === "read" ? hook("PostToolUse", sessionID, { tool_name: tool, tool_input: args }).additionalContext : notes.get(callID)
      notes.delete(callID)
      if (note) output.output += `\n\n${note}`
    },
    "experimental.text.complete": async ({ sessionID }, { text }) => {
      replies.set(sessionID, [...(replies.get(sessionID) ?? []), text])
    },
    event: async ({ event: { type, properties } }) => {
      const session = properties.sessionID
      if (type === "session.created" && properties.info.parentID) parents.set(properties.info.id, properties.info.parentID)
      if (type === "session.compacted") hook("PostCompact", session)
      if (type === "session.idle") {
        hook("Stop", session, { last_assistant_message: replies.get(session)?.join("\n\n") })
        replies.delete(session)
      }
    },
    dispose: async () => started.forEach((session) => hook("SessionEnd", session)),
  }
}
