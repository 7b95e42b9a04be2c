import TestSupport
import Testing
import VaultSystem

/// The clipboard programs are stand-ins that keep their clipboard in a file, and nothing else is on `PATH`.
struct ClipboardTests {
    private let box: Sandbox

    init() throws {
        box = try Sandbox.withVault()
        try box.put("token", "hunter2")
        box.variables["PATH"] = box.root + "/bin"
    }

    private func install(_ names: String...) throws {
        let script = """
            cd '\(box.work)'; PATH=/usr/bin:/bin; echo "$*" >> arguments
            case "${0##*/} $*" in
                *paste*|*' -o') cat board ;;
                *--clear) : > board ;;
                *) tee -a copied > board ;;
            esac
            """
        for name in names { try box.installScript(name, script) }
    }

    @Test(arguments: [
        ("wl-copy", "wl-paste", "WAYLAND_DISPLAY"), ("xclip", "xclip", "DISPLAY"), ("pbcopy", "pbpaste", "UNUSED"),
    ])
    func copiesAndClears(copy: String, paste: String, display: String) throws {
        try install(copy, paste)
        let outcome = try box.vault("get", "token", "--clip", "--clear-after", "1s", with: [display: "stand-in"])
            .succeed()
        #expect(outcome.text == "" && !outcome.errors.contains("hunter2"))
        try box.waitUntil("the clipboard is cleared") { try box.text("board") == "" }
        #expect(try box.text("copied") == "hunter2")
        #expect(try !box.text("arguments").contains("hunter2"))
    }

    @Test func leavesWhatWasCopiedSince() throws {
        try install("pbcopy")
        try box.installScript(
            "pbpaste", "cd '\(box.work)'; printf newer > board; printf newer; echo $PPID > part; /bin/mv part clearer")
        try box.vault("get", "token", "--clip", "--clear-after", "1s").succeed()
        try box.waitUntil("the clipboard is read") { Path.exists(box.path("clearer")) }
        let process = try #require(Int32(box.text("clearer").dropLast()))
        try box.waitForEnd(of: process)
        #expect(try box.text("board") == "newer")
    }

    @Test func fallsBackToTheTerminal() throws {
        try box.installScript("xclip", "exit 1")
        let line = "vault get token --clip --clear-after 1s && read -r _"
        let terminal = try box.terminal(["/bin/sh", "-c", line], with: ["DISPLAY": "stand-in"])
        try terminal.expect("\u{1b}]52;c;aHVudGVyMg==\u{7}")
        try terminal.answer("\u{1b}]52;c;\u{7}", with: "")
        #expect(try terminal.finish() == 0)
    }

    @Test func printsNothingWhereThereIsNoClipboard() throws {
        let outcome = try box.vault("get", "token", "--clip")
        #expect(outcome.status == 1 && outcome.text == "")
        #expect(try box.vault("get", "token", "--clear-after", "1s").status == 2)
    }
}
