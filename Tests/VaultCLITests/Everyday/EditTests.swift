import Foundation
import TestSupport
import Testing
import VaultSystem

struct EditTests {
    private let box: Sandbox

    init() throws {
        box = try Sandbox.withVault()
        try box.put("db", "old")
    }

    private func edit(_ arguments: String..., script: String) throws -> Outcome {
        try box.installScript("editor", script)
        return try box.run(["vault", "edit"] + arguments, with: ["EDITOR": "editor"])
    }

    @Test func usesAPrivateFileInMemoryAndLeavesNothing() throws {
        let script = #"echo "$1" > path; stat -f -c %T "$1" > facts; stat -c %a "$1" "${1%/*}" >> facts; env > env"#
        try edit("db", script: script + #"; sed -i s/old/new/ "$1""#).succeed()
        #expect(try box.get("db") == "new")
        #expect(try box.text("facts") == (Project.isLinux ? "tmpfs" : "hfs") + "\n600\n700\n")
        #expect(try !box.text("env").contains("VAULT_KEY"))
        #expect(try !Path.exists(Path.folder(of: box.text("path"))))
    }

    @Test func leavesNothingWhenKilled() throws {
        try box.installScript(
            "editor", #"echo "$1" > part; mv part path; while [ -e "$1" ] && [ -e path ]; do sleep 0.1; done"#)
        let running = try box.start(["vault", "edit", "db"], with: ["EDITOR": "editor"])
        try box.waitUntil("the editor started") { Path.exists(box.path("path")) }
        let folder = Path.folder(of: try box.text("path"))
        #expect(Path.exists(folder))
        running.send(signal: SIGKILL)
        #expect(try running.finish().signal == SIGKILL)
        try box.waitUntil("the folder is gone") { !Path.exists(folder) }
    }

    @Test(arguments: [
        ("a", "b\\n", "b"), ("a", "b\\nc\\n", "b\nc\n"), ("a\n", "b\\n", "b\n"), ("a\nb", "a\\nb\\n", "a\nb"),
    ])
    func dropsOnlyALineEndThatTheEditorAdded(before: String, saved: String, after: String) throws {
        try box.put("db", before)
        try edit("db", script: "printf '\(saved)' > \"$1\"").succeed()
        #expect(try box.get("db") == after)
    }

    @Test(arguments: [("true", 0), (#"echo new > "$1"; exit 1"#, 1), (#": > "$1""#, 8), (#"rm "$1""#, 1)])
    func changesNothingUnlessAValueIsSaved(script: String, status: Int) throws {
        let before = try box.read("secrets.vault")
        #expect(try edit("db", script: script).status == Int32(status))
        #expect(try box.read("secrets.vault") == before)
    }

    @Test(arguments: ["echo theirs | vault set db", "vault rm db"])
    func keepsBothSidesOfAConcurrentChange(change: String) throws {
        try box.write("key", box.variables["VAULT_KEY"] ?? "")
        let outcome = try edit("db", script: "export VAULT_KEY_FILE=key; \(change); echo mine > \"$1\"")
        let spare = try #require(box.vault("ls", "unsaved-edits/").lines.first)
        #expect(outcome.status == 6 && outcome.errors.contains(spare))
        #expect(try box.get(spare) == "mine")
        #expect(try box.vault("get", "db").text == (change.contains("theirs") ? "theirs" : ""))
    }

    @Test func mergesWithAChangeToAnotherField() throws {
        try box.write("key", box.variables["VAULT_KEY"] ?? "")
        try edit("db", script: #"vault --key-file key set db --field username=app; echo mine > "$1""#).succeed()
        #expect(try box.get("db") == "mine" && box.get("db:username") == "app")
    }

    @Test func createsEntriesAndFieldsAndKeepsProtection() throws {
        try edit("fresh", "--local", script: #"echo one > "$1""#).succeed()
        #expect(try box.vault("get", "fresh", "--local").text == "one")
        try box.protect("db", "sealed")
        #expect(try edit("db", script: "true").status == 4)
        box.variables["VAULT_PROTECT_PASSPHRASE"] = "own"
        try edit("db", "extra", script: #"echo two > "$1""#).succeed()
        #expect(try box.get("db") == "sealed" && box.get("db:extra") == "two")
        #expect(try box.vault("get", "db", with: ["VAULT_PROTECT_PASSPHRASE": nil]).status == 4)
    }

    @Test func refusesWhatCannotBeEdited() throws {
        try box.put("binary", "a\0b")
        #expect(try edit("binary", script: "true").status == 8)
        #expect(try edit("db", "--no-input", script: "true").status == 2)
        #expect(try box.vault("edit", "db").status == 2)
    }

    @Test func theEditorHasTheTerminalAndItsCtrlC() throws {
        try box.installScript(
            "editor", #"trap 'echo interrupted' INT; echo ready; until read -r line; do :; done; echo "$line" > "$1""#)
        let terminal = try box.terminal(["vault", "edit", "db"], with: ["EDITOR": "editor"])
        try terminal.expect("ready")
        terminal.press("\u{3}")
        try terminal.expect("^C")
        terminal.press("typed\n")
        #expect(try terminal.finish() == 0)
        #expect(try box.get("db") == "typed")
    }
}
