import Foundation
import TestSupport
import Testing

/// The Python reader shares no code with `vault`, so where they agree, `docs/format.md` says enough.
@Suite(.enabled(if: Project.runsInterop)) struct ReaderInteropTests {
    @Test(arguments: try FormatVector.all())
    func givesTheListedResult(vector: FormatVector) throws {
        let outcome = try Sandbox().run(readerScript("read_vault.py", vector.path), with: vector.variables)
        #expect(outcome.status == vector.status, "\(outcome.errors)")
        #expect(outcome.output.isEmpty == (vector.status != 0))
        if let names = vector.reads { #expect(try outcome.json(ReaderOutput.self).liveNames == names) }
    }

    @Test func agreesWithVaultOnTheVectorsTooLargeToKeep() throws {
        let sandbox = try Sandbox()
        try sandbox.run(readerScript("make_vectors.py", "--large", ".")).succeed()
        let vectors = try JSONDecoder().decode([FormatVector].self, from: Data(sandbox.read("index.json")))
        #expect(Set(vectors.map(\.status)) == [0, 5])
        for vector in vectors {
            let read = try sandbox.run(readerScript("read_vault.py", vector.file), with: vector.variables)
            let verified = try sandbox.vault("verify", "--vault", vector.file, with: vector.variables)
            #expect([read.status, verified.status] == [vector.status, vector.status], "\(vector)")
            #expect(verified.errors.contains(vector.message), "\(vector)")
        }
    }

    @Test func theVectorsAreWhatTheirScriptWrites() throws {
        let sandbox = try Sandbox()
        try sandbox.run(readerScript("make_vectors.py", "made")).succeed()
        let outcome = try sandbox.run(["diff", "-rq", "-x", ".gitattributes", "made", Project.fixture("vectors")])
        #expect(outcome.status == 0, "\(outcome.text)")
    }

    @Test(arguments: try FrozenVault.all())
    func readsAFrozenVault(frozen: FrozenVault) throws {
        let command = readerScript("read_vault.py", "secrets.vault")
        let content: ReaderOutput = try decodeFixture(frozen.contentFixture)
        for (member, credential) in frozen.opens {
            let sandbox = try frozen.machine(with: credential)
            let outcome = try sandbox.run(command).succeed()
            if let names = frozen.reads?[member] {
                let expected = content.entries.filter { names.contains($0.name) }
                #expect(try outcome.json(ReaderOutput.self).entries == expected, "\(member)")
            } else {
                let isSame = try outcome.output == sandbox.read(Project.fixture(frozen.contentFixture))
                #expect(isSame, "\(member)")
            }
        }
        for (member, credential) in frozen.refuses {
            let status = try frozen.machine(with: credential).run(command).status
            #expect(status == 4, "\(member)")
        }
    }

    @Test(arguments: [false, true])
    func readsWhatVaultWrites(byPassphrase: Bool) throws {
        let sandbox = try Sandbox()
        if byPassphrase {
            sandbox.variables["VAULT_KEY"] = nil
            sandbox.variables["VAULT_PASSPHRASE"] = "cafe\u{301} horse battery"
        }
        sandbox.variables["VAULT_PROTECT_PASSPHRASE"] = "a second passphrase"
        var generator = SeededGenerator(seed: 8)
        var expected = ["protected": Array("hidden".utf8)]
        // Past 128 KiB, padding goes in larger steps.
        expected["binary"] = (0..<300_000).map { _ in UInt8.random(in: 0...255, using: &generator) }
        try sandbox.write("binary", expected["binary"] ?? [])
        try sandbox.write("many.env", (0..<1000).map { "NAME_\($0)=value-\($0)\n" }.joined())
        for index in 0..<1000 { expected["NAME_\(index)"] = Array("value-\(index)".utf8) }
        try sandbox.shell(
            """
            vault init secrets.vault \(byPassphrase ? "--kdf interactive" : "")
            vault import many.env
            vault add binary --from-file binary
            echo hidden | vault add protected --protect --kdf interactive
            vault member add ci --yes --new-key
            """
        ).succeed()

        let found = try sandbox.run(readerScript("read_vault.py", "secrets.vault")).json(ReaderOutput.self)
        var values: [String: [UInt8]] = [:]
        for entry in found.entries { values[entry.name] = entry.current.first?.fields?["value"]?.bytes }
        let isSame = values == expected
        #expect(isSame)
        #expect(found.members.map(\.name) == ["tester", "ci"])
        #expect(found.pages > 3)
    }
}
