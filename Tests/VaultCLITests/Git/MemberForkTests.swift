import TestSupport
import Testing

@Suite struct MemberForkTests {
    let box: Sandbox

    init() throws { box = try Sandbox.withRepository() }

    @Test func oneForkMergedOnTwoBranchesLeavesBothWorking() throws {
        try box.shell("vault member add a --new-key; vault member add b --new-key; save").succeed()
        let second = try box.colleague("second", as: "owner")
        try second.shell("vault member rm b; edit theirs 1").succeed()
        try box.shell(
            """
            vault member rm a; save; git branch topic; git fetch -q '\(second.work)' main:second
            git merge second; git switch -q topic; git merge second; vault ls; edit more 1
            git switch -q main; vault ls; git merge topic; vault git check
            """
        ).succeed()
        try second.pull(from: box).succeed()
        #expect(try second.memberRoles() == ["tester": "owner", "second": "owner"])
    }

    @Test func ownersWhoDemotedEachOtherGetGoingAgain() throws {
        let second = try box.colleague("second", as: "owner")
        try second.shell("vault member role tester writer; edit theirs 1").succeed()
        try box.shell("vault member role second writer; edit ours 1").succeed()
        #expect(try box.pull(from: second).errors.contains("vault merge --my-members"))
        let pin = try box.shell("vault merge --my-members --yes; save").succeed().text.trimmed
        try second.pull(from: box).succeed()
        #expect(try second.vault("ls").status == 7)
        try second.shell("vault trust \(pin); edit later 1; vault git check").succeed()
        #expect(try second.memberRoles() == ["tester": "owner", "second": "writer"])
        #expect(try second.vault("ls").lines == ["k", "later", "ours", "theirs"])
    }

    @Test func aDroppedForkThatNobodyOwnsBothSidesOfIsRepaired() throws {
        let second = try box.colleague("second", as: "owner")
        try box.shell("vault member role second writer; save").succeed()
        try second.shell("vault member role tester writer; edit theirs 1").succeed()
        try box.shell("git pull -q -s ours '\(second.work)' main").succeed()
        #expect(try box.vault("git", "repair").errors.contains("`vault git repair --my-members`"))
        try box.shell("vault git repair --my-members --yes; save; vault git check").succeed()
        #expect(try box.memberRoles() == ["tester": "owner", "second": "writer"] && box.get("theirs") == "1")
    }

    @Test func ownersWhoRemovedEachOtherGetGoingAgain() throws {
        let second = try box.colleague("second", as: "owner")
        try box.shell("vault member rm second; edit mine 1").succeed()
        try second.shell("vault member rm tester; edit theirs 1").succeed()
        #expect(try box.pull(from: second).status == 1)
        #expect(try box.vault("merge", "--my-members").errors.contains("lets the other back in"))
        try second.shell("vault member add tester \(box.vault("pubkey").text.trimmed); save").succeed()
        #expect(try box.shell("git merge --abort").status == 0 && box.pull(from: second).status == 1)
        try box.shell("vault merge --my-members --yes; save; vault git check").succeed()
        #expect(try box.memberRoles() == ["tester": "owner"] && box.vault("ls").lines == ["k", "mine", "theirs"])
    }

    @Test func aDemotedWriterIsToldHowToHandOverTheirChange() throws {
        let writer = try box.colleague("writer", as: "writer")
        try box.shell("vault member role writer reader; save").succeed()
        try writer.shell("edit mine 1").succeed()
        #expect(try writer.pull(from: box).errors.contains("abort and push your branch"))
        try writer.shell("git merge --abort").succeed()
        #expect(try box.pull(from: writer).status == 1)
        #expect(try box.shell("vault merge --yes; vault get mine").succeed().text == "1")
    }

    @Test func aRebaseWithAChangeOfMembersAsksOnceToo() throws {
        try box.shell("for name in a b; do vault member add $name --new-key --role writer; done; save").succeed()
        let second = try box.colleague("second", as: "owner")
        try box.shell("vault member rm a; save").succeed()
        try second.shell("edit one 1; vault member rm b; save; edit two 2; edit three 3").succeed()
        #expect(try second.shell("git pull -q --rebase '\(box.work)' main").status == 1)
        try second.shell("vault merge --yes; git rebase --continue").succeed()
        #expect(try second.memberRoles().count == 2 && second.get("three") == "3")
    }

    @Test func aStrangerFromADeletedBranchIsAskedAbout() throws {
        try box.shell(
            "git switch -qc topic; vault member add stranger --new-key; save; git switch -q main; git branch -D topic"
        )
        .succeed()
        let refused = try box.vault("member", "add", "ci", "--new-key")
        #expect(
            refused.status == 7 && refused.errors.contains("lets in 'stranger' as reader") && refused.output.isEmpty)
        try box.shell("vault member rm stranger; vault member add ci --new-key").succeed()
        #expect(try box.memberRoles().keys.sorted() == ["ci", "tester"])
    }

    @Test func aPlainWriteThatCatchesUpNamesWhoComesIn() throws {
        let write = try box.shell(
            """
            vault member add leaver --new-key; save; git switch -qc topic; vault member add new --new-key
            vault member rm leaver; save; git switch -q main; edit a 1
            """)
        #expect(write.status == 0 && write.errors.contains("lets in 'new' as reader"))
    }

    @Test func whatIsWrittenAfterSomeoneCameAndWentIsNotExposed() throws {
        try box.shell("vault member add tmp --new-key; vault member rm tmp; git checkout secrets.vault; edit fresh 1")
            .succeed()
        #expect(
            try box.shell("vault member add ci --new-key; vault audit --only exposed").lines.count {
                $0.contains("fresh")
            } == 0)
    }

    @Test func aRebaseAcrossARemovalAsksOnce() throws {
        try box.shell(
            """
            vault member add leaver --new-key --role writer; save; git switch -qc topic
            for n in 1 2 3 4 5; do edit e$n $n; done; git switch -q main; vault member rm leaver; save; git switch -q topic
            """
        ).succeed()
        #expect(try box.shell("git rebase main").status == 1)
        #expect(try box.vault("merge").errors.contains("  e5\n"))
        try box.shell("vault merge --yes; git rebase --continue").succeed()
        #expect(try box.vault("ls").lines.count == 6 && box.memberRoles().count == 1)
    }
}
