import TestSupport
import Testing

@Suite struct EntryLifeTests {
    let box: Sandbox

    init() throws {
        box = try Sandbox.withVault()
        for name in ["a/1", "a/2", "ab"] { try box.put(name, name) }
    }

    @Test func removalIsAllOrNothing() throws {
        #expect(try box.vault("rm", "a/1", "absent").status == 3)
        #expect(try box.vault("rm", "a/").status == 2)
        #expect(try box.vault("rm", "--all").status == 2)
        #expect(try box.vault("ls").lines == ["a/1", "a/2", "ab"])
        try box.vault("rm", "-fy", "a/", "absent").succeed()
        #expect(try box.vault("ls").lines == ["ab"])
        try box.vault("rm", "--all", "--yes").succeed()
        #expect(try box.vault("ls").lines == [])
    }

    @Test func aRemovedEntryComesBackUnlessPurged() throws {
        try box.vault("rm", "ab").succeed()
        #expect(try box.vault("get", "ab").errors.contains("vault restore ab"))
        try box.vault("restore", "ab").succeed()
        #expect(try box.get("ab") == "ab")
        try box.shell("vault rm ab; vault rm --purge ab").succeed()
        #expect(try box.vault("restore", "ab").status == 3)
        #expect(try box.vault("get", "ab", "--version", "1").status == 3)
    }

    @Test func tenVersionsAreKeptAndKeepTheirNumbers() throws {
        for number in 2...12 { try box.put("ab", "v\(number)") }
        #expect(try box.vault("get", "ab", "--version", "2").status == 3)
        #expect(try box.vault("get", "ab", "--version", "3").text == "v3")
        try box.vault("restore", "ab").succeed()
        #expect(try box.vault("get", "ab", "--version", "13").text == "v11")
    }

    @Test func pastAMebibyteOnlyThePreviousValueStays() throws {
        try box.shell("for n in 2 3 4; do vault set ab --generate --length 600000; done").succeed()
        #expect(try (1...4).map { try box.vault("get", "ab", "--version", "\($0)").status } == [3, 3, 0, 0])
    }

    @Test func movesAndCopiesNeverOverwrite() throws {
        try box.put("b/2", "taken")
        for command in ["mv", "cp"] {
            let refused = try box.vault(command, "a/", "b/")
            #expect(refused.status == 6 && refused.errors.contains("remove that entry first"))
        }
        #expect(try box.vault("mv", "ab", "ab").status == 6)
        #expect(try box.vault("mv", "absent/", "c/").status == 3)
        try box.shell("vault cp a/ c/; vault mv a/ a/deep/; vault mv ab c/").succeed()
        #expect(try box.vault("ls").lines == ["a/deep/1", "a/deep/2", "b/2", "c/1", "c/2", "c/ab"])
        #expect(try box.get("a/deep/2") == "a/2")
    }

    @Test func historyMovesWithAnEntry() throws {
        try box.put("ab", "second")
        try box.vault("mv", "ab", "new").succeed()
        #expect(try box.vault("get", "new", "--version", "1").text == "ab")
        #expect(try box.vault("get", "ab", "--version", "2").status == 3)
    }

    @Test func infoCounts() throws {
        struct Info: Decodable {
            let id: String, pin: String, path: String
            let format: Int, revision: Int, entries: Int, members: Int
        }
        try box.vault("rm", "ab").succeed()
        let info = try box.vault("info", "--json").json(Info.self)
        #expect(info.id == info.pin && info.id.count == 64 && info.path == box.vaultPath)
        #expect([info.format, info.revision, info.entries, info.members] == [1, 5, 2, 1])
    }

    @Test func randomCommandsAgreeWithADictionary() throws {
        var random = SeededGenerator(seed: 7)
        var model = ["a/1": "a/1", "a/2": "a/2", "ab": "ab"]
        for step in 0..<250 {
            let (name, other) = ("n\(random.number(0..<25))", "n\(random.number(0..<25))")
            let value = "\(step)" + String(repeating: "x", count: random.pick([0, 50, 6000, 15000, 40000]))
            let (command, before) = (random.pick(["add", "set", "set", "rm", "mv", "cp", "get"]), model[name])
            var expected: Int32 = 0
            switch command {
            case "add" where before != nil: expected = 6
            case "add", "set": model[name] = value
            case _ where before == nil: expected = 3
            case "rm": model[name] = nil
            case "mv" where model[other] != nil, "cp" where model[other] != nil: expected = 6
            case "mv": (model[other], model[name]) = (before, nil)
            case "cp": model[other] = before
            default: break
            }
            let extra =
                ["mv": [other], "cp": [other], "rm": before != nil && step % 2 == 0 ? ["--purge"] : []][command] ?? []
            let outcome = try box.run(["vault", command, name] + extra, input: Array(value.utf8))
            let agrees = outcome.status == expected && (command != "get" || outcome.text == before ?? "")
            try #require(agrees, "step \(step): \(command) \(name)")
        }
        #expect(try box.vault("ls").lines == model.keys.sorted())
        let wrong = try model.filter { try box.get($0.key) != $0.value }.keys
        #expect(wrong.isEmpty)
        try box.vault("verify").succeed()
    }
}
