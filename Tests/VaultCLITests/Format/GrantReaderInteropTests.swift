import TestSupport
import Testing

/// The Python reader on files that `vault` writes under grants.
@Suite(.enabled(if: Project.runsInterop)) struct GrantReaderInteropTests {
    /// What `--try-every-slot` prints.
    private struct Tried: Decodable {
        struct Section: Decodable {
            let folder: String
            let slots: Int
            let rows: [Row]
            let entries: [ReaderOutput.Entry]
        }

        struct Row: Decodable {
            let live: Int
        }

        let sections: [Section]

        /// The folders of which anything at all opened.
        var opened: [String] {
            sections.filter { $0.slots > 0 || !$0.rows.isEmpty || !$0.entries.isEmpty }.map(\.folder)
        }

        var names: [String] { sections.flatMap(\.entries).map(\.name).sorted() }
    }

    private let read = readerScript("read_vault.py", "secrets.vault")
    private let tryEverySlot = readerScript("read_vault.py", "--try-every-slot", "secrets.vault")

    /// Each step, and the sections that `dev` reads after it. A key is in the file of its member's name.
    private let steps: [(script: String, devReads: [String])] = [
        ("vault member add dev --yes --new-key --only dev/=writer > dev", ["dev/"]),
        ("vault member add ci --yes --new-key --only prod/ > ci; vault set prod/token --generate", ["dev/"]),
        (#"VAULT_KEY=$(cat dev) vault set dev/token --generate"#, ["dev/"]),
        ("vault member add dba --yes --new-key --only prod/db/=writer --only dev/db/ > dba", ["dev/", "dev/db/"]),
        (#"VAULT_KEY=$(cat dba) vault set prod/db/password --generate"#, ["dev/", "dev/db/"]),
        ("vault member access dev --yes --only dev/=writer --only prod/db/", ["dev/", "dev/db/", "prod/db/"]),
        (
            "vault member access dev --yes --only dev/=writer; vault mv prod/token dev/copied --yes",
            ["dev/", "dev/db/"]
        ),
        ("vault member add kiosk --yes --passphrase --only prod/ --kdf interactive", ["dev/", "dev/db/"]),
        ("vault member rm dba; rm dba; vault rm dev/token", ["dev/"]),
        ("vault member access dev --yes --all --role writer", ["", "prod/"]),
        ("vault member access dev --yes --only dev/db/", ["dev/db/"]),
    ]

    /// In format 1, with enough in `prod/` for several pages.
    private func filledVault() throws -> Sandbox {
        let sandbox = try Sandbox.withVault()
        sandbox.variables["VAULT_NEW_PASSPHRASE"] = "a made-up passphrase"
        for name in ["billing", "dev/token", "dev/db/password", "prod/token", "prod/db/password"] {
            try sandbox.put(name, "value of " + name)
        }
        for index in 0..<4 { try sandbox.put("prod/large-\(index)", String(repeating: "\(index)", count: 9000)) }
        return sandbox
    }

    private func key(of member: String, in sandbox: Sandbox) throws -> [String: String?] {
        member == "tester" ? [:] : ["VAULT_KEY": try sandbox.text(member)]
    }

    @Test func agreesWithVaultAfterEachChange() throws {
        let sandbox = try filledVault()
        for (script, _) in steps {
            try sandbox.shell(script).succeed()
            let members = try sandbox.vault("member", "ls", "--json").json([ReaderOutput.Member].self)
            for member in members.map(\.name) where member != "kiosk" {
                let key = try key(of: member, in: sandbox)
                let found = try sandbox.run(read, with: key).json(ReaderOutput.self)
                #expect(found.members == members, "\(script)")
                #expect(try sandbox.vault("ls", with: key).lines == found.liveNames, "\(member) after \(script)")
                for entry in found.entries where entry.status == "live" {
                    let fields = try sandbox.vault("get", entry.name, "--json", with: key).json(
                        [String: FieldBytes].self)
                    let isSame = fields == entry.current.first?.fields
                    #expect(isSame, "\(entry.name) for \(member) after \(script)")
                }
            }
            let sections = try #require(try sandbox.run(read).json(ReaderOutput.self).sections)
            for section in sections.dropFirst() {
                let readers = try sandbox.vault("who", section.folder + "any", "--json").json(
                    [ReaderOutput.Member].self)
                #expect(readers.map(\.name) == section.readers, "\(section.folder) after \(script)")
            }
        }
    }

    @Test func tryingEverySlotGetsNothingFromAnotherSection() throws {
        let sandbox = try filledVault()
        for (script, devReads) in steps {
            try sandbox.shell(script).succeed()
            let key = try key(of: "dev", in: sandbox)
            let tried = try sandbox.run(tryEverySlot, with: key).json(Tried.self)
            let allowed = try sandbox.run(read, with: key).json(ReaderOutput.self)
            #expect(tried.opened == devReads, "\(script)")
            #expect(allowed.sections?.filter { !$0.closed }.map(\.folder) == devReads, "\(script)")
            #expect(tried.names == allowed.entries.map(\.name), "\(script)")
            let isInside = tried.names.allSatisfy { name in devReads.contains { name.hasPrefix($0) } }
            #expect(isInside, "\(script)")
        }
    }

    /// Shows that the test above would notice a writer that leaks.
    @Test(arguments: [
        "readers=[LAPTOP, DEV]", "key=section_key(b'dev/')", "key=fixed('manifest key')",
        "page_seed=section_key(b'dev/')",
    ])
    func tryingEverySlotFindsAKeyThatLeaks(fault: String) throws {
        let sandbox = try Sandbox()
        let script = """
            from dataclasses import replace
            from pathlib import Path
            from format2_team import BASE, DEV, DEV_SECTION, LAPTOP, PROD, ROOT, fixed
            from write_sections import section_key
            file = replace(BASE, sections=[ROOT, DEV_SECTION, replace(PROD, \(fault))])
            Path("secrets.vault").write_bytes(file.encoded())
            """
        try sandbox.run(["python3", "-Bc", script], with: ["PYTHONPATH": Project.root + "/Tests/Reader"]).succeed()
        let key = try FormatVector.named("format2-good-plain", for: "dev").variables
        #expect(try sandbox.run(read, with: key).json(ReaderOutput.self).liveNames == ["dev/token"])
        #expect(try sandbox.run(tryEverySlot, with: key).json(Tried.self).names == ["dev/token", "prod/token"])
    }
}
