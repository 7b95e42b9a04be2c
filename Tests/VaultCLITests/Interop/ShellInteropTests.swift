import TestSupport
import Testing
import VaultSystem

@Suite(.enabled(if: Project.runsInterop))
struct ShellInteropTests {
    @Test(arguments: [
        "autoload compinit; compinit -u; source <(vault completions zsh)",
        "mkdir ~/f; vault completions zsh > ~/f/_vault; fpath=(~/f $fpath); autoload compinit; compinit -u",
    ])
    func completesInZsh(setup: String) throws {
        try ShellSession(["zsh", "-f", "-i"], setup: setup).checkCompletions()
    }

    @Test func completesInFish() throws {
        try ShellSession(["fish", "--no-config", "-i"], setup: "vault completions fish | source").checkCompletions()
    }

    @Test func groffReadsTheManPageWithoutAWarning() throws {
        let page = try Sandbox().shell("vault manual man | groff -man -Tutf8 -ww -P-cbou").succeed()
        #expect(page.errors == "")
        #expect(page.text.contains("vault find -l 'on call'"))
    }

    @Test
    func vimKeepsNoCopyOfAnEdit() throws {
        let box = try Sandbox.withVault()
        try box.put("db", "hunter2")
        try box.write(box.home + "/.vimrc", "set undofile undodir=~ backup backupdir=~ directory=~\n")
        let terminal = try box.terminal(["vault", "edit", "db"], with: ["EDITOR": "vim", "TERM": "vt100"])
        try terminal.expect("hunter2")
        terminal.press("yyA!\u{1b}:wq\n")
        #expect(try terminal.finish() == 0)
        #expect(try box.get("db") == "hunter2!")
        #expect(try box.list(box.home) == [".local", ".vimrc"])
    }
}
