import TestSupport
import Testing

/// Whatever a leaver could read, and is still current anywhere, is listed and marked.
@Suite struct ExposureTests {
    private struct Removal: Decodable { let exposed: [String] }

    private let box: Sandbox

    init() throws {
        box = try Sandbox.withVault()
        try box.shell(
            """
            for folder in dev staging prod; do vault member add $folder --new-key --only $folder/ > $folder.key; done
            for name in dev/k staging/k prod/own; do vault add $name --generate; done
            """
        ).succeed()
    }

    private func remove(_ member: String) throws -> [String] {
        try box.vault("member", "rm", member, "--json").json(Removal.self).exposed
    }

    @Test(arguments: [
        "vault cp dev/k prod/k",
        "vault cp dev/k prod/k; vault rm dev/k --purge",
        "vault mv dev/k prod/k; vault add dev/other --generate",
        "vault mv dev/k top; vault mv top prod/j; vault mv prod/j prod/k; vault add dev/other --generate",
        "vault get dev/k | vault set prod/k; vault rm dev/k --purge",
        "vault get dev/k | vault set prod/k; vault set dev/k --generate; vault forget --yes",
        "vault get dev/k | vault set prod/k",
        "vault get dev/k | vault set prod/k; vault set dev/k --generate",
        "vault get dev/k | vault set prod/k; vault rm dev/k",
        "vault get dev/k | vault set prod/k; vault set prod/k --note edited",
        "vault set prod/k --generate; vault set dev/k --field extra=\"$(vault get prod/k)\"",
        "echo \"postgres://app:$(vault get dev/k)@db/app\" | vault set prod/k",
        "echo 'a/b#c' | vault set prod/k; echo 'redis://:a%2Fb%23c@cache' | vault set dev/k",
    ])
    func aValueThatTheLeaverKnowsIsExposedUntilItChanges(steps: String) throws {
        try box.shell(steps).succeed()
        #expect(try remove("staging") == ["staging/k"])
        #expect(try remove("dev").filter { !$0.hasPrefix("dev/") } == ["prod/k"])
        // The mark outlives the other entry, and those who read only prod/ see it.
        try box.shell("vault add dev/z --generate; vault rm dev/ --purge --yes; vault set prod/k --note later")
            .succeed()
        #expect(try box.vault("--key-file", "prod.key", "audit", "--only", "exposed").lines.count == 2)
        try box.vault("set", "prod/k", "--generate").succeed()
        #expect(try box.exposed() == ["staging/k"])
        try box.vault("restore", "prod/k", "--version", "1").succeed()
        #expect(try box.exposed() == ["prod/k", "staging/k"])
    }

    @Test func aValueThatIsCopiedAfterTheRemovalIsExposedToo() throws {
        _ = try remove("dev")
        try box.shell("vault get dev/k | vault set prod/late").succeed()
        #expect(try box.exposed() == ["dev/k", "prod/late"])
        #expect(try box.vault("show", "prod/late").text.contains("exposed"))
    }

    @Test func whatTheyStillReadAndWhatEveryoneKnowsIsNotExposed() throws {
        try box.shell(
            """
            vault member access dev --only dev/ --only staging/
            vault cp dev/k staging/copy; vault cp dev/k prod/copy
            for name in dev/on prod/on; do echo true | vault set $name; done
            """
        ).succeed()
        let narrowed = try box.vault("member", "access", "dev", "--only", "staging/", "--json").json(Removal.self)
        #expect(narrowed.exposed == ["dev/k", "dev/on", "prod/copy"])
        #expect(try remove("dev").contains("staging/copy"))
    }

    @Test func aValueThatPassedThroughTwoFoldersIsKnownToTheReadersOfBoth() throws {
        try box.shell("vault mv dev/k staging/j; vault mv staging/j prod/k").succeed()
        #expect(
            try box.exposed().isEmpty && remove("dev") == ["prod/k"] && remove("staging") == ["prod/k", "staging/k"])
    }

    @Test func aMoveKeepsTheMarkAfterItsFolderHasLostItsGrant() throws {
        _ = try remove("dev")
        try box.shell("vault mv dev/k top; vault mv staging/k dev/new").succeed()
        #expect(try box.exposed() == ["top"])
    }

    /// `save` commits, and `leave` removes the member who has dev/.
    @Test(arguments: [
        "vault mv dev/k prod/k; save; git switch -qc topic; leave; git switch -q main; note prod/k; git merge -q topic",
        "git switch -qc topic; vault mv dev/k prod/k; save; git switch -q main; leave; git merge -q topic",
        "vault get dev/k | vault set prod/k; save; git branch topic; leave; git switch -q topic; vault rm dev/k --purge; note prod/k; git merge -q main",
        "vault mv prod/own prod/k; save; vault cp prod/k dev/oops; save; git revert --no-edit HEAD; leave",
        "vault mv prod/own prod/k; save; vault mv prod/k dev/oops; save; leave; git revert --no-edit HEAD~",
        "vault get dev/k | vault set prod/k; save; for _ in $(seq 11); do vault set dev/k --generate; done; save; leave",
        "vault get dev/k | vault set prod/k; save; leave; vault rm dev/k --purge; save; git revert -n HEAD~",
    ])
    func gitTakesNoMarkOffAValue(steps: String) throws {
        let words = """
            git init -q -b main; vault git setup; git add secrets.vault
            save() { git commit -qam step; }; leave() { vault member rm dev; save; }
            note() { vault set "$1" --note later; save; }; save

            """
        try box.shell(words + steps, with: ["GIT_EDITOR": "true"]).succeed()
        let marked = try box.vault("--key-file", "prod.key", "audit", "--only", "exposed")
        #expect(marked.lines.count == 2 && marked.text.contains("prod/k "))
        try box.vault("git", "check").succeed()
    }

    @Test func aMergeDoesNotPutTheTagOfASettingOnANewValue() throws {
        try box.shell(
            """
            echo localhost | vault set host; cp secrets.vault other.vault; vault --vault other.vault tag not-secret host
            vault set host --generate; vault merge other.vault
            """
        ).succeed()
        #expect(try box.vault("ls", "--tag", "not-secret").lines.isEmpty)
    }

    @Test func thePinIsExplained() throws {
        let removal = try box.vault("member", "rm", "dev").succeed()
        #expect(try removal.lines == [box.info().pin] && removal.errors.hasSuffix("Set it as VAULT_ID in CI:\n"))
    }
}
