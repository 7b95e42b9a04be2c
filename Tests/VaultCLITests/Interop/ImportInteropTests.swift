import TestSupport
import Testing
import VaultText

@Suite(.enabled(if: Project.runsInterop)) struct ImportInteropTests {
    private static let passwords = ScriptSamples.awkward.filter { !$0.isEmpty && !$0.utf8.contains(.lineFeed) }

    let box: Sandbox

    init() throws { box = try Sandbox.withVault() }

    @Test func aStoreMadeByPass() throws {
        defer { _ = try? box.shell("gpgconf --kill all") }
        try box.shell(
            """
            gpg --batch --passphrase '' --quick-generate-key tester@example.com future-default default never
            pass init tester@example.com
            pass git init
            """
        ).succeed()
        var whole = ["tls/key": Bytes("-----BEGIN KEY-----\nYQ==\n-----END KEY-----\n".utf8), "blob": Bytes(0...255)]
        var files = whole
        files["web/my site"] = Bytes("pw\nlogin: ann\notpauth://totp/a?secret=GE\na note\n".utf8)
        for (index, password) in Self.passwords.enumerated() {
            files["p/\(index)"] = Bytes((password + "\n").utf8)
            whole["p/\(index)"] = Bytes(password.utf8)
        }
        for (name, file) in files { try box.run(["pass", "insert", "--multiline", name], input: file).succeed() }
        let store = box.home + "/.password-store"
        #expect(try !box.vault("import", store).succeed().errors.contains("warning"))
        for (name, value) in whole { #expect(try box.vault("get", name).output == value, "\(name)") }
        #expect(
            try ["", ":login", ":otp"].map { try box.get("web/my site" + $0) } == [
                "pw", "ann", "otpauth://totp/a?secret=GE",
            ])

        try box.write(store + "/zz.gpg", "damaged")
        let refused = try box.vault("import", store, "--prefix", "again/")
        #expect(refused.status == 4 && refused.errors.contains("zz.gpg"))
        #expect(try box.vault("ls").lines.count == files.count)
    }

    @Test func aDatabaseExportedByKeePassXC() throws {
        func keePass(_ arguments: String..., typing lines: [String] = []) throws -> Outcome {
            let input = Bytes((["master"] + lines).map { $0 + "\n" }.joined().utf8)
            return try box.run(["keepassxc-cli"] + arguments, input: input, with: ["QT_QPA_PLATFORM": "offscreen"])
                .succeed()
        }
        _ = try keePass("db-create", "-q", "--set-password", "--decryption-time", "100", "db.kdbx", typing: ["master"])
        _ = try keePass("mkdir", "-q", "db.kdbx", "Work")
        for (index, password) in Self.passwords.enumerated() {
            _ = try keePass("add", "-q", "-p", "-u", "ann", "db.kdbx", "Work/\(index)", typing: [password])
        }
        _ = try keePass("add", "-q", "-p", "db.kdbx", "old", typing: ["gone"])
        _ = try keePass("rm", "-q", "db.kdbx", "old")
        let export = try keePass("export", "-q", "--format", "csv", "db.kdbx").output
        #expect(try box.run(["vault", "import", "-"], input: export).succeed().errors.contains("recycle bin"))
        #expect(try box.vault("ls").lines.count == Self.passwords.count)
        for (index, password) in Self.passwords.enumerated() {
            #expect(try box.vault("get", "Work/\(index)").output == Bytes(password.utf8))
        }
    }

    @Test(arguments: ["yaml", "json"])
    func aSecretPrintedByKubectl(syntax: String) throws {
        let values = ScriptSamples.awkward.map { Bytes($0.utf8) } + [Bytes(0...255)]
        for (index, value) in values.enumerated() { try box.write("files/\(index)", value) }
        try box.shell("kubectl create secret generic app --from-file=files --dry-run=client -o \(syntax) > secret")
            .succeed()
        #expect(try !box.vault("import", "secret").succeed().errors.contains("warning"))
        for (index, value) in values.enumerated() {
            #expect(try box.vault("get", "\(index)").succeed().output == value)
        }
    }

    @Test func rcloneSendsTheHeadersOfItsOwnConfiguration() throws {
        let store = try StandInStore()
        store.change { $0.intercept = { request, _ in LoopbackServer.Reply(request.method == "PUT" ? 200 : 404) } }
        let settings = try box.text(importSample("rclone-settings.conf")).replacing(
            "http://127.0.0.1:18931", with: store.endpoint)
        try box.write("rclone.conf", settings + "acl = private\nstorage_class = STANDARD_IA\nno_head = true\n")
        try box.write("photo", "x")
        try box.vault("import", "rclone.conf").succeed()
        func upload(_ script: String) throws -> [String: String] {
            try box.shell(script + " --retries 1 --low-level-retries 1").succeed()
            let request = try #require(store.takeRequests().last { $0.method == "PUT" })
            return request.headers.filter { $0.key.hasPrefix("x-amz-") && $0.key != "x-amz-date" }
        }
        let own = try upload("rclone --config rclone.conf copy photo archive:media")
        #expect(own["x-amz-server-side-encryption-customer-key"] != nil && own["x-amz-storage-class"] == "STANDARD_IA")
        #expect(try upload("vault run archive -- rclone copy photo r2:media") == own)
    }
}
