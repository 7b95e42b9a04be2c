import TestSupport
import Testing

/// The examples of docs/git.md, read from the page and run as written.
@Suite struct GitPageTests {
    let ana: Sandbox
    let ben: Sandbox
    private let page: ManualPage

    init() throws {
        ana = try Sandbox.withRepository()
        try ana.shell("edit prod/db one").succeed()
        ben = try ana.colleague("ben", as: "writer")
        page = try ManualPage("git.md")
    }

    @Test func aChangeIsUndoneInEitherWay() throws {
        ana.variables["COMMIT"] = try ana.shell("edit prod/db BAD; git rev-parse HEAD").succeed().text.trimmed
        try ana.shell("edit later 1").succeed()
        let lines = try page.block("Undo a change").split(separator: "\n").map(String.init)
        #expect(try ana.shell(lines[0]).succeed().lines.count == 2)
        for way in lines.dropFirst() {
            try ana.shell("git checkout -q --detach main; " + way).succeed()
            #expect(try ana.get("prod/db") == "one" && ana.get("later") == "1")
        }
    }

    @Test func aConflictIsSettled() throws {
        try ana.shell("edit prod/db anas").succeed()
        #expect(try ben.shell("edit prod/db bens; git pull").status == 1 && ben.vault("get", "prod/db").status == 6)
        try page.run("Settle a conflict", on: ben)
        #expect(try ben.get("prod/db") == "anas" && ben.shell("git status -s").text == "")
    }

    @Test func aMergeWithoutTheDriverIsFinished() throws {
        try ana.shell("edit a 1").succeed()
        #expect(try ben.shell("git config vault.setup false; edit b 1; git pull").status == 1)
        try page.run("Settle a conflict", 1, on: ben)
        #expect(try ben.vault("ls").lines == ["a", "b", "k", "prod/db"])
    }

    @Test func aLostChangeComesBack() throws {
        try ana.shell("edit a 1").succeed()
        try ben.shell("edit b 1; git pull -s ours").succeed()
        try page.run("Get back what a merge lost", on: ben)
        #expect(try ben.get("a") == "1" && ben.vault("git", "check").status == 0)
    }
}
