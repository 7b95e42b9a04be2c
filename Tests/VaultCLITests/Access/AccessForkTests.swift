import TestSupport
import Testing

/// Two owners change the members at the same time.
@Suite struct AccessForkTests {
    let box: Sandbox
    let second: Sandbox

    init() throws {
        box = try Sandbox.withRepository()
        try box.shell(
            """
            edit dev/a 1; edit prod/a 2; edit stage/a 3
            for name in ben cleo; do vault member add $name --new-key --only dev/ >/dev/null; done; save
            """
        ).succeed()
        second = try box.colleague("second", as: "owner")
        try second.shell("vault member access cleo --only dev/ --only prod/; save").succeed()
    }

    private func readers(of name: String) throws -> String { try box.vault("who", name).succeed().text }

    private func exposed() throws -> [String] {
        let text = try box.vault("audit", "--only", "exposed").text
        return ["dev/a", "prod/a", "stage/a"].filter(text.contains)
    }

    @Test func grantsToDifferentMembersBothHold() throws {
        try box.shell("vault member access ben --only dev/ --only stage/; save").succeed()
        try box.pull(from: second).succeed()
        #expect(try readers(of: "prod/a").contains("cleo") && readers(of: "stage/a").contains("ben"))
        #expect(try exposed() == [])
    }

    @Test func ofTwoGrantsToOneMemberTheLosingOneIsNamedAndItsFolderMarked() throws {
        try box.shell("vault member access cleo --only dev/ --only stage/; save").succeed()
        let command = try #require(box.pull(from: second).succeed().errors.firstMatch(of: /`(vault member access.*)`/))
        #expect(try !readers(of: "prod/a").contains("cleo") && exposed() == ["prod/a"])
        try box.shell(String(command.1)).succeed()
        #expect(try readers(of: "prod/a").contains("cleo"))
    }

    @Test func whatALeaverCouldReadOnTheLosingSideIsMarked() throws {
        try box.shell("vault member rm cleo; save").succeed()
        try box.pull(from: second).succeed()
        #expect(try exposed() == ["dev/a", "prod/a"])
    }

    @Test func aFolderThatWasGivenAndTakenOnTheLosingSideStaysMarked() throws {
        try second.shell("vault member access cleo --only dev/; save").succeed()
        try box.shell("vault member access ben --only dev/=writer; save").succeed()
        try box.pull(from: second).succeed()
        #expect(try exposed() == ["prod/a"])
    }
}
