import TestSupport
import Testing

/// What an owner does to give, show and take away folders.
@Suite struct GrantTests {
    private struct Change: Decodable {
        let pin: String
        let exposed: [String]
    }

    let owner: Sandbox

    init() throws {
        owner = try Sandbox.withVault()
        try owner.fillForTeam()
    }

    private func format() throws -> UInt8 { try owner.read("secrets.vault")[9] }

    private func who(_ arguments: String...) throws -> [String] {
        try owner.run(["vault", "who", "--json"] + arguments).json([[String: String]].self)
            .map { "\($0["name"] ?? "") \($0["role"] ?? "")" }
    }

    @Test func theFirstGrantChangesTheFormatAndNothingElse() throws {
        let pinned = try owner.vault("member", "add", "ci", "--new-key").succeed().lines[0]
        try owner.shell("echo second | vault set prod/db; vault rm top").succeed()
        let everything = "vault export; vault history prod/db --json; vault history top --json"
        let (before, id) = try (owner.shell(everything).succeed().text, owner.info().id)
        #expect(try format() == 1)
        let added = try owner.vault("member", "add", "ana", "--new-key", "--only", "prod/", "--yes").succeed()
        #expect(try format() == 2 && added.errors.contains("needs vault 1.1 or later"))
        #expect(try owner.shell(everything).text == before && owner.info().id == id)
        #expect(try owner.vault("get", "prod/db", with: ["VAULT_KEY": pinned]).text == "second")
        #expect(try !owner.vault("member", "add", "ben", "--new-key", "--only", "dev/").errors.contains("1.1"))
    }

    @Test(arguments: [
        ["--only", "dev/", "--role", "owner"], ["--only", "dev/=owner"], ["--only", "dev"], ["--only", "/"],
        ["--only", "dev/=admin"], ["--only", "dev/", "--only", "dev/=writer"],
        ["--only", "dev/=writer", "--only", "dev/a/=reader"],
    ])
    func aGrantThatMakesNoSenseIsAUsageError(options: [String]) throws {
        #expect(try owner.run(["vault", "member", "add", "ana", "--new-key"] + options).status == 2)
        #expect(try format() == 1)
    }

    @Test func aVaultHasAtMost256Folders() throws {
        let folders = (1...256).map { "f\($0)/" }
        try owner.run(["vault", "member", "add", "a", "--new-key"] + Sandbox.only(folders)).succeed()
        try owner.vault("member", "add", "b", "--new-key", "--only", "f1/").succeed()
        let refused = try owner.vault("member", "add", "c", "--new-key", "--only", "more/")
        #expect(refused.status == 8 && refused.errors.contains("256"))
    }

    @Test func membersAndReadersAreListed() throws {
        struct Listed: Decodable { let only: [[String: String]]? }
        _ = try owner.join("ana", only: "dev/=writer", "common/")
        _ = try owner.join("pay", only: "prod/pay/")
        let listed = try owner.vault("member", "ls", "--json").json([Listed].self)
        #expect(listed[0].only == nil)
        #expect(listed[1].only == [["folder": "common/", "role": "reader"], ["folder": "dev/", "role": "writer"]])
        #expect(try who("dev/db") == ["tester owner", "ana writer"] && who("dev/none") == who("dev/"))
        #expect(try who("prod/pay/key") == ["tester owner", "pay reader"] && who("prod/") == ["tester owner"])
        #expect(try owner.vault("who", "prod/").errors.contains("'pay'"))

        let today = try owner.shell("date -u +%F").succeed().lines[0]
        try owner.vault("member", "rm", "ana").succeed()
        #expect(try who("dev/") == ["tester owner"] && who("dev/", "--at", "2000-01-01") == [])
        #expect(try who("dev/", "--at", today) == ["tester owner", "ana writer"])
    }

    @Test func aRemovalMarksOnlyWhatTheyCouldRead() throws {
        let ana = try owner.join("ana", only: "prod/pay/", "dev/=writer")
        let removal = try owner.vault("member", "rm", "ana", "--json").json(Change.self)
        #expect(try removal.exposed == ["dev/db", "prod/pay/key"] && owner.exposed() == removal.exposed)
        try owner.send(to: ana)
        #expect(try ana.vault("ls").status == 4)
        // A move does not wash the mark off, and a new value does.
        _ = try owner.join("ben", only: "staging/")
        try owner.shell("vault mv dev/db staging/moved; vault set prod/pay/key --generate").succeed()
        #expect(try owner.exposed() == ["staging/moved"])
    }

    @Test func narrowingIsARemovalFromWhatIsLost() throws {
        let ana = try owner.join("ana", as: "writer")
        let narrowing = try owner.vault("member", "access", "ana", "--only", "dev/", "--only", "prod/pay/", "--json")
            .json(Change.self)
        #expect(narrowing.exposed == ["common/url", "prod/db", "staging/db", "top"])
        #expect(try narrowing.pin == owner.info().pin && owner.exposed() == narrowing.exposed)
        try owner.send(to: ana)
        #expect(try ana.vault("ls").lines == ["dev/db", "prod/pay/key"])
        try ana.put("dev/new", "still a writer")

        #expect(try owner.vault("member", "access", "ana", "--all", "--json").json(Change.self).exposed == [])
        try owner.send(to: ana)
        #expect(try ana.vault("ls").lines == Sandbox.teamEntries && format() == 2)
    }

    @Test func aNewcomersViewOfHistoryIsCountedAndCanBeErased() throws {
        try owner.shell("echo 2 | vault set dev/db; echo 3 | vault set dev/db; echo 2 | vault set prod/db").succeed()
        try owner.shell("echo gone | vault set dev/old; vault rm dev/old").succeed()
        let add = ["vault", "member", "add", "ana", "--new-key", "--only", "dev/"]
        let refusal = try owner.run(add).errors
        #expect(refusal.contains("1 removed entry and 2 earlier values") && refusal.contains("forget dev/"))
        let ana: [String: String?] = ["VAULT_KEY": try owner.run(add + ["--yes"]).succeed().lines[0]]
        #expect(try owner.vault("get", "dev/old", "--version", "1", with: ana).text == "gone")
        try owner.vault("forget", "dev/", "--yes").succeed()
        #expect(try owner.keptValues("dev/db") == ["3"] && owner.keptValues("dev/old") == [])
        #expect(try owner.keptValues("prod/db").count == 2)
    }

    @Test func aMoveToOtherReadersLeavesHistoryBehindNowhere() throws {
        _ = try owner.join("ana", only: "dev/")
        try owner.shell("echo now | vault set prod/db; vault mv prod/db dev/moved --yes").succeed()
        #expect(try owner.keptValues("dev/moved") == ["now"] && owner.keptValues("prod/db") == [])
    }

    @Test func aPassphraseCanHaveFoldersAndSurvivesOthersWrites() throws {
        let words = "made-up words for staging"
        let add = ["member", "add", "demo", "--passphrase", "--kdf", "interactive", "--only", "staging/"]
        try owner.run(["vault"] + add, with: ["VAULT_NEW_PASSPHRASE": words]).succeed()
        let ana = try owner.join("ana", only: "dev/=writer")
        try ana.put("dev/new", "v")
        #expect(try ana.vault("ls", with: ["VAULT_KEY": nil, "VAULT_PASSPHRASE": words]).lines == ["staging/db"])
    }
}
