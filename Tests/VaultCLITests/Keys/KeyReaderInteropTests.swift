import TestSupport
import Testing

@Suite(.enabled(if: Project.runsInterop)) struct KeyReaderInteropTests {
    @Test func thePythonReaderOpensWithAnSSHKey() throws {
        let box = try Sandbox.withVault()
        let line = try box.makeSSHKey("id")
        let reader = ["python3", "-B", Project.root + "/Tests/Reader/read_vault.py", "secrets.vault"]
        let key: [String: String?] = ["VAULT_KEY": try box.text("id")]
        #expect(try box.run(reader, with: key).status == 4)
        try box.vault("member", "add", "ana", line, "--role", "writer").succeed()
        try box.vault("trust", box.info().pin, with: key).succeed()
        try box.vault("set", "token", input: "signed by ana", with: key).succeed()
        let found = try box.run(reader, with: key).json(ReaderOutput.self)
        #expect(found.entries.first?.current.first?.fields?["value"]?.bytes == Array("signed by ana".utf8))
    }

    @Test func thePythonReaderKeepsThePinOfALockedKey() throws {
        let box = try Sandbox.withVault()
        try box.put("token", "hunter2")
        try box.shell(
            """
            vault member add ci --new-key > ci
            VAULT_NEW_PASSPHRASE=made-up vault key keep passphrase --kdf interactive --key-file ci
            """
        ).succeed()
        let reader = ["python3", "-B", Project.root + "/Tests/Reader/read_vault.py", "secrets.vault"]
        let key: [String: String?] = ["VAULT_KEY": try box.text("ci"), "VAULT_PASSPHRASE": "made-up"]
        #expect(try box.run(reader, with: key).json(ReaderOutput.self).entries.map(\.name) == ["token"])
    }
}
