import Foundation
import TestSupport
import Testing

/// A failure here means that vaults in use would no longer open. Mend the code, never the files.
@Suite struct FrozenTests {
    private struct Info: Decodable {
        let id: String
        let pin: String
        let revision: Int
    }

    private struct Export: Decodable {
        struct Entry: Decodable {
            let kind: String
            let literal: [String]?
            let position: Int?
            let note: String?
            let owner: String?
            let tags: [String]?
            let expires: String?
        }

        let entries: [Entry]
    }

    @Test(arguments: try FrozenVault.all())
    func opensForItsMembersAlone(frozen: FrozenVault) throws {
        for (member, credential) in frozen.opens {
            let outcome = try frozen.machine(with: credential).vault("verify")
            #expect(outcome.status == 0, "\(member): \(outcome.errors)")
        }
        for (member, credential) in frozen.refuses {
            let outcome = try frozen.machine(with: credential).vault("verify")
            #expect(outcome.status == 4, "\(member): \(outcome.errors)")
        }
    }

    @Test(arguments: try FrozenVault.all())
    func holdsItsContent(frozen: FrozenVault) throws {
        let sandbox = try frozen.machine(with: frozen.opens["laptop"])
        let expected: ReaderOutput = try decodeFixture(frozen.contentFixture)
        let info = try sandbox.vault("info", "--json").json(Info.self)
        #expect([info.id, info.pin] == [expected.id, expected.pin])
        #expect(info.revision == expected.revision)
        let members = try sandbox.vault("member", "ls", "--json").json([ReaderOutput.Member].self)
        #expect(members == expected.members)
        #expect(try sandbox.vault("ls").lines == expected.liveNames)
        let statuses: [String: Int32] = ["live": 0, "removed": 3, "conflict": 6]
        for entry in expected.entries {
            let status = try sandbox.vault("get", entry.name).status
            #expect(status == statuses[entry.status], "\(entry.name)")
            for version in entry.earlier + entry.current where version.fields != nil {
                let outcome = try sandbox.vault("get", entry.name, "--json", "--version", String(version.version))
                let fields = try outcome.json([String: FieldBytes].self)
                #expect(fields == version.fields, "\(entry.name), version \(version.version)")
            }
            if entry.status == "live" { try checkMetadata(of: entry, in: sandbox) }
        }
    }

    private func checkMetadata(of entry: ReaderOutput.Entry, in sandbox: Sandbox) throws {
        let export = try sandbox.vault("export", entry.name).json(Export.self)
        let found = try #require(export.entries.first)
        let expected = try #require(entry.current.first)
        let texts: [String?] = [found.kind, found.note ?? "", found.owner ?? ""]
        let lists: [[String]?] = [found.tags ?? [], found.literal ?? []]
        let expires = expected.expires.map { Date(timeIntervalSince1970: $0).formatted(.iso8601) }
        #expect(texts == [expected.kind, expected.note, expected.owner])
        #expect(lists == [expected.tags, expected.literal])
        #expect(found.position == expected.position)
        #expect(found.expires == expires)
    }

    @Test(arguments: try FrozenVault.all().filter { $0.reads != nil })
    func aMemberWithGrantsReadsTheirFoldersAlone(frozen: FrozenVault) throws {
        let content: ReaderOutput = try decodeFixture(frozen.contentFixture)
        for (member, names) in frozen.reads ?? [:] {
            let sandbox = try frozen.machine(with: frozen.opens[member])
            #expect(try sandbox.vault("ls").lines == content.liveNames.filter(names.contains), "\(member)")
            for entry in content.entries {
                let outcome = try sandbox.vault("get", entry.name, "--json")
                if !names.contains(entry.name) {
                    #expect(outcome.status == 7, "\(member): \(entry.name)")
                } else if let fields = entry.current.first?.fields {
                    #expect(try outcome.json([String: FieldBytes].self) == fields, "\(member): \(entry.name)")
                } else {
                    #expect(outcome.status == 3, "\(member): \(entry.name)")
                }
            }
        }
    }

    @Test func takesAWriteUnderAGrant() throws {
        let grants = try #require(try FrozenVault.all().first { $0.name == "grants" })
        let sandbox = try grants.machine(with: grants.opens["dba"])
        try sandbox.put("prod/db/password", "rotated")
        let reader = try grants.machine(with: grants.opens["ci"])
        try reader.write("secrets.vault", sandbox.read("secrets.vault"))
        try reader.vault("verify").succeed()
        #expect(try [reader.get("prod/db/password"), reader.get("prod/token")] == ["rotated", "prod second"])
    }

    @Test func aChangedPassphraseStillOpensTheClosedFork() throws {
        let team = try #require(try FrozenVault.all().first)
        let sandbox = try team.machine(with: team.opens["recovery"])
        let outcome = try sandbox.vault("merge", Project.fixture("frozen/branch.vault"))
        #expect(outcome.status == 6)
        #expect(outcome.errors.contains("conflict: conflict"))
        #expect(try sandbox.read("secrets.vault") == sandbox.read(team.path))
    }

    @Test func takesAWrite() throws {
        let team = try #require(try FrozenVault.all().first)
        let sandbox = try team.machine(with: team.opens["laptop"])
        try sandbox.vault("resolve", "conflict", "--theirs").succeed()
        let reader = try team.machine(with: team.opens["backup"])
        try reader.write("secrets.vault", sandbox.read("secrets.vault"))
        try reader.vault("verify").succeed()
        #expect(try reader.get("conflict") == "theirs")
    }
}
