import TestSupport
import Testing

@Suite struct ReviewTests {
    private struct Item: Decodable, Equatable {
        let name: String
        let change: String
        var fields: [String]?
        var signer: String?
    }

    private struct Diff: Decodable {
        let entries: [Item]
        let members: [Item]
    }

    let box: Sandbox

    init() throws { box = try Sandbox.withRepository() }

    @Test func aDiffNamesEachChangeAndNoValue() throws {
        try box.shell(
            """
            edit gone hunter1; edit old hunter2; git switch -qc topic; git switch -q main; edit elsewhere 1; git switch -q topic
            vault rm gone; vault mv old new; vault set k --field user=hunter3; vault member add ci --new-key --yes; edit added hunter4
            """
        ).succeed()
        let diff = try box.vault("git", "diff", "main...topic", "--json").json(Diff.self)
        #expect(
            diff.entries == [
                Item(name: "added", change: "added", fields: ["value"]),
                Item(name: "gone", change: "removed", fields: []),
                Item(name: "k", change: "changed", fields: ["user"]), Item(name: "new", change: "moved", fields: []),
            ])
        #expect(diff.members == [Item(name: "ci", change: "added")])
        #expect(try box.vault("git", "diff", "main..topic", "--json").json(Diff.self).entries.count == 5)
        for format in [[], ["--markdown"], ["--json"]] {
            let text = try box.run(["vault", "git", "diff", "main"] + format).succeed().text
            #expect(text.contains("tester") && !text.contains("hunter"))
        }
        #expect(try box.vault("git", "diff").succeed().text == "")
        #expect(try box.vault("git", "diff", "nowhere").status == 2)
    }

    @Test func aDiffFromBeforeJoiningSaysWhereToStart() throws {
        let newcomer = try box.colleague("new", as: "reader")
        #expect(try newcomer.vault("git", "diff", "HEAD~..HEAD").errors.contains("the commit that added you"))
        try newcomer.vault("git", "diff", "HEAD").succeed()
    }

    @Test func revealShowsTheValuesThatChangedAndAreNotProtected() throws {
        try box.shell(
            """
            edit gone bye; edit locked before; vault set k --field user=same; save
            printf 'new\\nline' | vault set k; vault rm gone; vault set locked --protect --kdf interactive
            """
        ).succeed()
        let lines = try box.vault("git", "diff", "--reveal").succeed().lines.filter { $0.contains(" = ") }
        #expect(lines.prefix(2) == ["- gone:value = bye", "- k:value = good"] && lines[2].hasPrefix("+ k:value = new"))
        #expect(lines.dropFirst(3) == ["- locked:value = before"] && lines[2].hasSuffix("line"))
        #expect(try box.vault("git", "diff", "--reveal", "--json").succeed().text.contains(#""new": "new\nline""#))
        #expect(try box.vault("git", "diff", "--reveal", "--markdown").status == 2)
    }

    @Test func aNewcomerOnAnOlderBranchIsToldWhatToDo() throws {
        try box.shell("git switch -qc old; edit a 1; git switch -q main").succeed()
        let newcomer = try box.colleague("new", as: "writer")
        let read = try newcomer.shell("vault git setup; git switch -q old; vault ls")
        #expect(read.status == 4 && read.errors.contains("from before you joined: merge the main branch"))
        for script in ["git merge main", "vault merge"] {
            #expect(try newcomer.shell(script).errors.contains("another member must merge this"))
        }
    }

    @Test func namesStayTextInMarkdown() throws {
        try box.put("`a` @all <img src=x> [b](c)", "v")
        let line = "- **added** `` `a` @all <img src=x> [b](c) ``: `value`"
        #expect(try box.vault("git", "diff", "--markdown").succeed().lines.contains(line))
    }

    @Test func theLogReachesPastKeptVersionsMovesAndRemovedMembers() throws {
        let leaver = try box.colleague("leaver", as: "writer")
        try leaver.shell("edit k theirs").succeed()
        try box.pull(from: leaver).succeed()
        try box.shell(
            "vault member rm leaver; vault mv k p; save; for n in $(seq 11); do edit p $n; done; edit other 1"
        ).succeed()
        let items = try box.vault("log", "p", "--json").json([Item].self)
        #expect(items.count == 14)
        #expect(
            items.suffix(3).map { [$0.name, $0.change, $0.signer] } == [
                ["p", "moved", "tester"], ["k", "changed", "leaver"], ["k", "added", "tester"],
            ])
        #expect(try box.vault("log", "nothing").status == 3)
    }
}
