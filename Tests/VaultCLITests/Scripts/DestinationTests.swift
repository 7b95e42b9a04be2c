import TestSupport
import Testing

/// `-o`, in each command that writes plaintext.
@Suite struct DestinationTests {
    static let commands = ["env db", "export db", "inject template"]
    let box: Sandbox

    init() throws {
        box = try Sandbox.withVault()
        try box.put("db", "s3cret")
        try box.write("template", "{{ vault://db }}\n")
    }

    @Test(arguments: commands) func aVaultOrAKeyIsNeverReplaced(command: String) throws {
        try box.shell("vault init other.vault; vault keygen -o ~/.config/vault/key; ln -s other.vault link").succeed()
        try box.vault("keygen", "-o", "recovery").succeed()
        for path in ["secrets.vault", "other.vault", "link", "recovery", box.home + "/.config/vault/key"] {
            let before = try box.read(path)
            #expect(try box.shell("vault \(command) -o \(path)").status == 2)
            #expect(try box.read(path) == before)
        }
    }

    @Test func aKeyFileInUseIsKeptThoughMistyped() throws {
        try box.shell("vault keygen -o ~/.config/vault/key; sed -i 's/.$//' ~/.config/vault/key").succeed()
        let path = box.home + "/.config/vault/key"
        let before = try box.read(path)
        #expect(try box.vault("export", "-o", path).status == 2)
        #expect(try box.read(path) == before)
    }

    @Test func aTemplateIsNeverReplaced() throws {
        for source in ["template", "< template"] {
            #expect(try box.shell("vault inject \(source) -o ./template").status == 2)
        }
        #expect(try box.text("template") == "{{ vault://db }}\n")
    }

    @Test(arguments: ["/dev/stdout >>", "/dev/stderr 2>>", "/dev/fd/3 3>>"])
    func aDescriptorIsAddedTo(redirection: String) throws {
        try box.write("log", "earlier\n")
        try box.shell("vault inject template -o \(redirection) log").succeed()
        #expect(try box.text("log") == "earlier\ns3cret\n")
    }
}
