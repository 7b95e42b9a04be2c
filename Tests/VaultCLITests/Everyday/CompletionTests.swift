import TestSupport
import Testing
import VaultSystem

@testable import VaultCLI

struct CompletionTests {
    @Test func completesInRealBash() throws {
        let shell = try ShellSession(["bash", "--norc", "-i"], setup: "source <(vault completions bash)")
        let names = ShellSession.awkwardNames
        let quoted = [
            ("get \"e\t", ["get", names[4]]), ("get \"g\t", ["get", names[6]]), ("get 'a b\t", ["get", names[0]]),
        ]
        try shell.checkCompletions(and: quoted)
    }

    @Test func offersNamesOnlyWhereNothingIsAsked() throws {
        let box = try Sandbox.behindPassphrase()
        let line = "printf 'vault get ' | vault complete bash"
        let terminal = try box.terminal(["sh", "-c", line], with: ["VAULT_KEY_COMMAND": "touch asked"])
        #expect(try terminal.finish() == 0)
        #expect(terminal.screen == "words\r\n" && !Path.exists(box.path("asked")))
        #expect(try box.terminal(["sh", "-c", line]).finish() == 0)
        #expect(
            try box.shell(line, with: ["VAULT_PASSPHRASE": Sandbox.everydayPassphrase]).lines == ["words", "token"])
    }

    @Test(arguments: [
        ("run -e ", ["dev", "staging", "prod", "preview"]), ("set A -e dev,p", ["dev,prod", "dev,preview"]),
        ("ls -e a", ["all"]), ("get -e staging H", ["HOST"]), ("get -e dev H", []), ("get PO", ["PORT"]),
        ("promote st", ["staging"]), ("promote dev prod U", ["URL"]), ("get ", ["dev/", "prod/", "staging/"]),
        ("get prod/", ["prod/api/"]), ("get st", ["staging/api/PASSWORD"]),
    ])
    func offersEnvironmentsVariablesAndTheNextLevel(line: String, offered: [String]) throws {
        let box = try VariableProject().box
        try box.put("prod/api/OTHER", "made up")
        #expect(try box.vault("complete", "bash", input: "vault -C api " + line).lines == ["words"] + offered)
    }

    @Test func readsTheVaultThatTheLineNames() throws {
        let box = try Sandbox.withVault()
        try box.shell("vault init ~/o.vault; vault --vault ~/o.vault add there --generate").succeed()
        #expect(
            try box.vault("complete", "bash", input: "A=b vault --vault ~/o.vault get ").lines == ["words", "there"])
        #expect(try !box.vault("complete", "bash", input: "vault ").lines.contains("agent"))
    }

    @Test(arguments: ["completions bash", "completions zsh", "completions fish", "manual man", "manual markdown"])
    func followsTheInstalledName(command: String) throws {
        let text = try Sandbox().shell("ln -s '\(Project.binary)' safe; ./safe \(command)").succeed().text
        #expect(text.contains("safe ") && !text.contains("vault complete") && !text.contains("vault get"))
    }

    @Test func theManualCoversTheTable() throws {
        let box = try Sandbox()
        let man = try box.vault("manual", "man").succeed().text.replacing("\\-", with: "-")
        let markdown = try box.vault("manual", "markdown").succeed().text
        for command in CommandTable.all {
            #expect(man.contains("\n.SS \(command.name)\n") != command.help.isHidden)
            #expect(markdown.contains("\n### \(command.name)\n") != command.help.isHidden)
            for option in command.options where !command.help.isHidden {
                #expect(man.contains("--" + option.name) && markdown.contains("--" + option.name))
            }
        }
    }
}
