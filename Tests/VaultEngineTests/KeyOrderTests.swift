import TestSupport
import Testing
import VaultCore
import VaultEngine
import VaultSystem

/// Each source holds another member's key, so the member that the store reports says which one was taken.
@Suite struct KeyOrderTests {
    private static let sources = [
        "option", "VAULT_KEY", "VAULT_KEY_FILE", "VAULT_KEY_COMMAND", "phrase", "agent", "default",
    ]

    @Test func theFirstSourceThatIsThereIsUsed() throws {
        let box = try Sandbox.withVault()
        for name in Self.sources where name != "phrase" {
            try box.write(name, box.vault("member", "add", name, "--new-key").succeed().text)
        }
        try box.shell(
            """
            VAULT_NEW_PASSPHRASE=made-up vault member add phrase --passphrase --kdf interactive
            mkdir -p ~/.config/vault; cp default ~/.config/vault/key; vault unlock --key-file agent
            """
        ).succeed()
        defer { _ = try? box.vault("lock") }
        var variables = box.variables
        variables["VAULT_KEY"] = try box.text("VAULT_KEY")
        variables["VAULT_KEY_FILE"] = box.path("VAULT_KEY_FILE")
        variables["VAULT_KEY_COMMAND"] = "cat " + box.path("VAULT_KEY_COMMAND")
        variables["VAULT_PASSPHRASE"] = "made-up"
        for source in Self.sources {
            var setup = Setup(variables: Variables(variables), interaction: Unattended())
            setup.vaultPath = box.vaultPath
            setup.keyFile = source == "option" ? box.path("option") : nil
            #expect(try Store(setup).member?.name == source)
            variables[source == "phrase" ? "VAULT_PASSPHRASE" : source] = nil
            if source == "agent" { try box.vault("lock").succeed() }
        }
    }

    @Test func aBadSourceIsAnErrorAndNoReasonToTryTheNext() throws {
        let box = try Sandbox.withVault()
        var setup = Setup(variables: Variables(box.variables), interaction: Unattended())
        setup.vaultPath = box.vaultPath
        try box.write("bad", "not a key")
        setup.keyFile = box.path("bad")
        #expect(throws: VaultError.locked(.badKey(source: "the key in --key-file", .notAKey))) { try Store(setup) }
    }
}
