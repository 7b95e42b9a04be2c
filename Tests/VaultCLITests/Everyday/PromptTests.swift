import Foundation
import TestSupport
import Testing

struct PromptTests {
    private let passphrase = Sandbox.everydayPassphrase

    @Test func aValueIsTypedUnseen() throws {
        let box = try Sandbox.withVault()
        let terminal = try box.terminal(["vault", "add", "token"])
        try terminal.expect("Value of 'token': ")
        #expect(!terminal.echoes)
        terminal.press("hunter2\n")
        #expect(try terminal.finish() == 0)
        #expect(terminal.echoes && !terminal.screen.contains("hunter2"))
        #expect(try box.get("token") == "hunter2")
    }

    @Test(arguments: [1024, 4096, 65536, 65537, 100_000])
    func aLongPasteIsTakenWholeOrRefused(size: Int) throws {
        let box = try Sandbox.withVault()
        let value = String(repeating: "x", count: size)
        let terminal = try box.terminal(["sh", "-c", #"vault add token; echo "exit $?"; read next; echo "[$next]""#])
        try terminal.answer("Value of 'token': ", with: value)
        try terminal.answer(size <= 65536 ? "exit 0" : "exit 8", with: "later")
        try terminal.expect("[later]")
        #expect(try box.vault("get", "token").text == (size <= 65536 ? value : ""))
    }

    @Test func noPartOfAPasteOfManyLinesReachesTheShell() throws {
        let box = try Sandbox.withVault()
        let terminal = try box.terminal(["sh", "-c", #"vault add key; echo "exit $?"; read next; echo "[$next]""#])
        try terminal.answer("Value of 'key': ", with: String(repeating: "hunter2\n", count: 1000))
        try terminal.answer("exit 8", with: "later")
        try terminal.expect("[later]")
    }

    @Test(arguments: ["ab cé\u{7f}d\n", "wrong\u{15}ab cd\n", "ab wrong \u{17}cd\n", "\u{7f}ab cd\r", "ab cd\u{4}"])
    func aHiddenLineCanBeEdited(keys: String) throws {
        let box = try Sandbox.withVault()
        let terminal = try box.terminal(["vault", "add", "token"])
        try terminal.expect("Value of 'token': ")
        terminal.press(keys)
        #expect(try terminal.finish() == 0 && box.get("token") == "ab cd")
    }

    @Test func aNewPassphraseIsConfirmed() throws {
        let box = try Sandbox()
        box.variables["VAULT_KEY"] = nil
        let terminal = try box.terminal(["vault", "init", "secrets.vault", "--kdf", "interactive"])
        for second in ["mistyped", passphrase] {
            try terminal.answer("New passphrase: ", with: passphrase)
            try terminal.answer("Repeat the passphrase: ", with: second)
        }
        #expect(try terminal.finish() == 0)
        #expect(terminal.screen.contains("do not match") && !terminal.screen.contains(passphrase))
        try box.vault("ls", with: ["VAULT_PASSPHRASE": passphrase]).succeed()
    }

    @Test func aWrongPassphraseIsAskedForThreeTimes() throws {
        let box = try Sandbox.behindPassphrase()
        for (last, status) in [(passphrase, Int32(0)), ("wrong", 4)] {
            let terminal = try box.terminal(["vault", "get", "token"])
            for answer in ["wrong", "wrong", last] { try terminal.answer("Passphrase", with: answer) }
            #expect(try terminal.finish() == status)
            #expect(terminal.screen.contains("Try again") && terminal.screen.contains("hunter2") == (status == 0))
        }
    }

    @Test func ctrlCRestoresEcho() throws {
        let box = try Sandbox.behindPassphrase()
        let terminal = try box.terminal(["vault", "get", "token"])
        try terminal.expect("Passphrase")
        #expect(!terminal.echoes)
        terminal.press("half\u{3}")
        #expect(try terminal.finish() == 128 + SIGINT)
        #expect(terminal.echoes && !terminal.screen.contains("half"))
    }

    @Test func thePassphraseIsNeverReadFromAPipe() throws {
        let box = try Sandbox.behindPassphrase()
        #expect(try box.shell("echo '\(passphrase)' | vault get token").status == 4)
        #expect(try box.terminal(["vault", "get", "token", "--no-input"]).finish() == 4)
        let terminal = try box.terminal(["sh", "-c", "echo piped | vault add other"])
        try terminal.answer("Passphrase", with: passphrase)
        #expect(try terminal.finish() == 0)
        #expect(try box.vault("get", "other", with: ["VAULT_PASSPHRASE": passphrase]).text == "piped")
    }

    @Test func unlockAsksOnceAndOutlivesItsTerminal() throws {
        let box = try Sandbox.behindPassphrase()
        defer { _ = try? box.vault("lock") }
        let terminal = try box.terminal(["vault", "unlock"])
        try terminal.answer("Passphrase", with: passphrase)
        #expect(try terminal.finish() == 0)
        #expect(try box.get("token") == "hunter2")
    }

    @Test func aProtectedEntryAsksAtEachRead() throws {
        let box = try Sandbox.withVault()
        try box.protect("root", "sealed")
        let terminal = try box.terminal(["sh", "-ec", "vault get root; vault get root"])
        for _ in 0..<2 {
            try terminal.answer("Passphrase of 'root': ", with: "own")
            try terminal.expect("sealed")
        }
        #expect(try terminal.finish() == 0)
    }
}
