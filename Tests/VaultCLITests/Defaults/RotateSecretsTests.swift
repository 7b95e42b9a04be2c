import TestSupport
import Testing

@Suite struct RotateSecretsTests {
    private let box: Sandbox

    init() throws {
        box = try Sandbox.withVault()
        try box.shell(
            """
            vault add dev/a --generate; vault cp dev/a prod/a; vault add prod/own --generate
            echo "postgres://app:$(vault get dev/a)@db/app" | vault add dev/url
            vault add dev/b --generate; printf 'line 1\\nline 2\\n' | vault add dev/pem
            echo debug | vault add dev/level --tag not-secret -
            vault member add cleo --new-key --only dev/; vault member rm cleo
            """
        ).succeed()
    }

    @Test func eachDistinctSecretIsAskedForOnceAndSavedAtOnce() throws {
        let first = try box.terminal(["vault", "rotate", "--exposed"])
        try first.expect("[1/3] dev/a, dev/url, prod/a")
        try first.answer("[q]uit? ", with: "t")
        try first.answer("New password: ", with: box.get("dev/a"))
        try first.expect("old value")
        try first.answer("[q]uit? ", with: "t")
        try first.answer("New password: ", with: "new/telltale")
        try first.expect("[2/3] dev/b")
        try first.expect("[q]uit? ")
        first.press("\u{3}")
        #expect(try first.finish() != 0 && !first.screen.contains("telltale"))
        #expect(try box.get("prod/a") == "new/telltale" && box.get("dev/url") == "postgres://app:new%2Ftelltale@db/app")

        try box.write("new.pem", "line 3\nline 4\n")
        let second = try box.terminal(["vault", "rotate", "--exposed"])
        try second.expect("[1/2] dev/b")
        for answer in ["s", "f"] { try second.answer("[q]uit? ", with: answer) }
        try second.answer("Path: ", with: "new.pem")
        #expect(try second.finish() == 0 && box.exposed() == ["dev/b"] && box.get("dev/pem") == "line 3\nline 4\n")
    }

    @Test func generatingConfirmsOnceAndLeavesWhatIsNoWord() throws {
        let before = try box.read("secrets.vault")
        for words in [["--exposed"], ["--exposed", "--generate"], [], ["dev/", "--exposed"]] {
            #expect(try box.run(["vault", "rotate"] + words).status == 2)
        }
        #expect(
            try box.vault("rotate", "typo/", "--generate", "--yes").status == 3 && box.read("secrets.vault") == before)
        let own = try box.get("prod/own")
        try box.addMediaSet()
        try box.addAndRemoveMember()
        let outcome = try box.vault("rotate", "dev/", "r2/", "--generate", "--yes").succeed()
        #expect(outcome.errors.contains("vault r2 rotate") && outcome.errors.contains("  dev/pem\n"))
        #expect(try box.exposed() == ["dev/pem", "prod/own", "r2/media"] && box.get("prod/own") == own)
        let new = try box.get("dev/a")
        #expect(try box.get("prod/a") == new && box.get("dev/url") == "postgres://app:\(new)@db/app")
        #expect(try box.get("dev/b") != new && box.get("dev/level") == "debug" && !outcome.errors.contains(new))
    }
}
