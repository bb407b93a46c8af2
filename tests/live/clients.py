"""How to set each client up offline, give it a prompt, and answer its question."""

import json

from tests.live.sandbox import URL

QUESTION = "Which database should the shop use?"
OPTIONS = [{"label": "PostgreSQL", "description": "A server"}, {"label": "SQLite", "description": "One file"}]
ASKED = {"question": QUESTION, "header": "Database", "options": OPTIONS}
THANKS = "Understood, carrying on."


class ClaudeCode:
    name, program, marker = "claude-code", "claude", '"name":"Bash"'
    settings = (".claude/settings.json", ".claude.json")

    def __init__(self, box):
        self.box = box
        off = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY")
        box.variables.update(dict.fromkeys((*off, "DISABLE_ERROR_REPORTING"), 1))
        box.variables.update(ANTHROPIC_BASE_URL=URL, ANTHROPIC_API_KEY="dummy")
        box.write(self.settings[0], {"permissions": {"defaultMode": "default", "allow": ["Bash", "Write", "Edit"]}})
        box.write(self.settings[1], {"hasCompletedOnboarding": True})

    def say(self, prompt, *turns, again=False):
        return self.box.run("claude", "-p", prompt, *["--continue"] * again, turns=turns, marker=self.marker)

    def shell(self, command):
        return {"name": "Bash", "input": {"command": command}}

    def create(self, path, text):
        return {"name": "Write", "input": {"file_path": str(self.box.project / path), "content": text}}

    def check_proposal(self, proposal):
        return {"name": "mcp__bitacorista__check_proposal", "input": {"proposal": proposal}}

    def converse(self, prompt, turns, respond, *options):
        """`respond` answers each request for permission. Returns those requests."""
        streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
        command, asked = ["claude", "-p", *options, *streams, "--permission-prompt-tool", "stdio"], []
        with self.box.piped(*command, turns=turns, marker=self.marker) as (send, messages):
            send({"type": "control_request", "request_id": "0", "request": {"subtype": "initialize"}})
            send({"type": "user", "message": {"role": "user", "content": prompt}})
            for message in messages:
                if message["type"] == "control_request":
                    asked.append(message["request"])
                    answer = {"subtype": "success", "request_id": message["request_id"], "response": respond(asked[-1])}
                    send({"type": "control_response", "response": answer})
                if message["type"] == "result":
                    break
        return asked

    def pick_first_option(self, prompt):
        def pick(request):
            return {"behavior": "allow", "updatedInput": {**request["input"], "answers": {QUESTION: "PostgreSQL"}}}

        question = {"name": "AskUserQuestion", "input": {"questions": [{**ASKED, "multiSelect": False}]}}
        self.converse(prompt, [question, THANKS], pick)


class Codex:
    name, program, marker = "codex", "codex", "exec_command"
    settings = (".codex/config.toml",)

    def __init__(self, box):
        self.box = box
        box.variables.update(MOCK_KEY="dummy")
        config = f"""\
            model_provider = "mock"
            check_for_update_on_startup = false
            sandbox_mode = "danger-full-access"
            analytics.enabled = false
            feedback.enabled = false

            [features]
            daemon_updates = false
            daemon_auto_start = false

            [model_providers.mock]
            name = "mock"
            base_url = "{URL}/v1"
            env_key = "MOCK_KEY"
            wire_api = "responses"

            [projects."{box.project}"]
            trust_level = "trusted"
        """
        box.write(self.settings[0], "".join(f"{line.strip()}\n" for line in config.strip().splitlines()))

    def say(self, prompt, *turns, again=False):
        resumed = ["resume", "--last"] * again
        return self.box.run("codex", "exec", *resumed, prompt, turns=turns, marker=self.marker)

    def shell(self, command):
        return self.call("exec_command", {"cmd": command})

    def create(self, path, text):
        return self.call("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+{text}\n*** End Patch")

    def check_proposal(self, proposal):
        return self.call("mcp__bitacorista__check_proposal", {"proposal": proposal})

    def call(self, tool, arguments):
        return {"name": "exec", "input": f"text(await tools.{tool}({json.dumps(arguments)}))"}

    def trust_hooks(self):
        """What its /hooks screen does, through the same server."""
        with self.box.piped("codex", "app-server") as pipe:
            self.greet(pipe)
            (listed,) = self.request(pipe, "hooks/list", cwds=[str(self.box.project)])["data"]
            assert not listed["warnings"] and not listed["errors"]
            states = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in listed["hooks"]}
            edit = {"keyPath": "hooks.state", "value": states, "mergeStrategy": "upsert"}
            self.request(pipe, "config/batchWrite", edits=[edit])

    def pick_first_option(self, prompt):
        question = {"name": "request_user_input", "input": {"questions": [{"id": "db", **ASKED}]}}
        with self.box.piped("codex", "app-server", turns=[question, THANKS], marker=self.marker) as pipe:
            send, messages = pipe
            self.greet(pipe)
            started = self.request(pipe, "thread/start", cwd=str(self.box.project))
            mode = {"mode": "plan", "settings": {"model": started["model"]}}
            said = [{"type": "text", "text": prompt}]
            self.request(pipe, "turn/start", threadId=started["thread"]["id"], input=said, collaborationMode=mode)
            for message in messages:
                if message.get("method") == "item/tool/requestUserInput":
                    send({"id": message["id"], "result": {"answers": {"db": {"answers": ["PostgreSQL"]}}}})
                if message.get("method") == "turn/completed":
                    break

    def greet(self, pipe):
        about = {"name": "test", "version": "1"}
        self.request(pipe, "initialize", clientInfo=about, capabilities={"experimentalApi": True})
        pipe[0]({"method": "initialized"})

    def request(self, pipe, method, **params):
        send, messages = pipe
        send({"id": method, "method": method, "params": params})
        answer = next(message for message in messages if message.get("id") == method)
        assert "result" in answer, answer
        return answer["result"]


class Gemini:
    name, program, marker = "gemini", "gemini", '"name":"run_shell_command"'
    settings = (".gemini/settings.json",)
    command = ("gemini", "-m", "gemini-2.5-pro", "--allowed-tools", "run_shell_command,write_file")

    def __init__(self, box):
        self.box = box
        box.variables.update(GOOGLE_GEMINI_BASE_URL=URL, GEMINI_API_KEY="dummy")
        values = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "model": {"name": "gemini-2.5-pro"},
        }
        box.write(self.settings[0], f"// A comment\n{json.dumps(values, indent=2)}\n")
        box.write(".gemini/trustedFolders.json", {str(box.project): "TRUST_FOLDER"})

    def say(self, prompt, *turns, again=False):
        resumed = ["--resume", "latest"] * again
        return self.box.run(*self.command, *resumed, "-p", prompt, turns=turns, marker=self.marker)

    def shell(self, command):
        return {"name": "run_shell_command", "input": {"command": command}}

    def create(self, path, text):
        return {"name": "write_file", "input": {"file_path": path, "content": text}}

    def check_proposal(self, proposal):
        return {"name": "mcp_bitacorista_check_proposal", "input": {"proposal": proposal}}

    def pick_first_option(self, prompt):
        question = {"name": "ask_user", "input": {"questions": [{**ASKED, "type": "choice"}]}}
        with self.box.on_screen(*self.command, "-i", prompt, turns=[question, THANKS], marker=self.marker) as screen:
            screen.wait_for("One file")
            screen.enter()
            screen.wait_for(THANKS)


class OpenCode:
    name, program, marker = "opencode", "opencode", '"name":"bash"'
    settings = (".config/opencode/opencode.json",)

    def __init__(self, box):
        self.box = box
        off = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
        box.variables.update({f"OPENCODE_DISABLE_{name}": 1 for name in off})
        box.variables.update(npm_config_offline="true")  # or it retries for a minute to fetch its plugin library
        options = {"baseURL": f"{URL}/v1", "apiKey": "dummy"}
        provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"scripted": {}}}
        values = {"autoupdate": False, "share": "disabled", "model": "mock/scripted", "provider": {"mock": provider}}
        box.write(self.settings[0], values)

    def say(self, prompt, *turns, again=False):
        words = prompt.split()  # it would put quotes around one argument with spaces
        return self.box.run("opencode", "run", *["--continue"] * again, *words, turns=turns, marker=self.marker)

    def shell(self, command):
        return {"name": "bash", "input": {"command": command, "description": "Run it"}}

    def create(self, path, text):
        return {"name": "write", "input": {"filePath": str(self.box.project / path), "content": text}}

    def check_proposal(self, proposal):
        return {"name": "bitacorista_check_proposal", "input": {"proposal": proposal}}

    def pick_first_option(self, prompt):
        turns = [{"name": "question", "input": {"questions": [ASKED]}}, THANKS]
        with self.box.on_screen("opencode", "--prompt", prompt, turns=turns, marker=self.marker) as screen:
            screen.wait_for("One file")
            screen.enter()
            screen.wait_for(THANKS)
