import TestSupport
import Testing

@Suite struct ScanTests {
    let box: Sandbox

    init() throws {
        box = try Sandbox.withVault()
        try box.put("token", "first-token")
    }

    @Test func findsCurrentEarlierAndEncodedValues() throws {
        try box.put("token", "second-token")
        try box.put("gone", "removed-value")
        try box.vault("rm", "gone").succeed()
        try box.vault("add", "mine", "--local", input: "local-value").succeed()
        try box.addMediaSet()
        try box.write("a b/ключ.txt", "\nsecond-token\nfirst-token\n\0removed-value\nlocal-value")
        try box.shell("echo user:\(ScriptSamples.secret) | base64 -w0 >encoded; ln -s . loop; mkfifo pipe").succeed()
        let outcome = try box.vault("scan")
        let expected = [
            "a b/ключ.txt:2: token", "a b/ключ.txt:3: token (earlier value)", "a b/ключ.txt:4: gone (earlier value)",
            "a b/ключ.txt:5: mine", "encoded:1: r2/media (secretAccessKey)",
        ]
        #expect(outcome.status == 10 && outcome.errors.isEmpty)
        #expect(outcome.lines == expected)
    }

    @Test func skipsPublicFieldsAndShortValues() throws {
        try box.addMediaSet()
        try box.put("port", "8080")
        try box.write("config", "8080 media \(ScriptSamples.accountId)")
        let outcome = try box.vault("scan", "--json")
        #expect(outcome.status == 0 && outcome.text == "[]\n")
        #expect(try box.vault("scan", "absent").status == 1)
    }

    @Test func readsStandardInputAndOddNames() throws {
        #expect(try box.vault("scan", "-", input: "\nfirst-token").lines == ["-:2: token"])
        try box.shell("mkdir odd; echo first-token >\"odd/$(printf 'a\\n\\377')\"").succeed()
        #expect(try box.vault("scan", "odd").lines == ["odd/a\\n\u{fffd}:1: token"])
    }

    @Test func looksForProtectedValuesOnlyWithTheirPassphrase() throws {
        let passphrase = ["VAULT_PROTECT_PASSPHRASE": "second lock"]
        try box.vault("add", "root", "--protect", "--kdf", "interactive", input: "root-value", with: passphrase)
            .succeed()
        try box.write("notes", "root-value")
        let without = try box.vault("scan")
        #expect(without.status == 0 && without.errors.contains("1 protected entry"))
        #expect(try box.vault("scan", with: passphrase).lines == ["notes:1: root"])
    }

    @Test func honoursGitignoreUnlessNamed() throws {
        for path in ["src/new", "src/deleted", "src/x.log", "build/out", "inner/kept", "inner/skipped"] {
            try box.write(path, "first-token")
        }
        try box.write(".gitignore", "build/\n*.log\n")
        try box.write("inner/.gitignore", "skipped\n")
        try box.shell("git init -q; git init -q inner; git add src/deleted; rm src/deleted").succeed()
        #expect(try box.vault("scan").lines == ["inner/kept:1: token", "src/new:1: token"])
        #expect(try box.vault("scan", "src").lines == ["src/new:1: token"])
        #expect(try box.vault("scan", "build", "src/x.log").lines == ["build/out:1: token", "src/x.log:1: token"])
    }

    @Test func stopsACommitAsAHook() throws {
        #expect(try box.vault("scan", "--staged").status == 1)
        try box.shell("git init -q").succeed()
        try box.write(".git/hooks/pre-commit", "#!/bin/sh\nexec vault scan --staged\n")
        try box.write("dir/config", "a\nfirst-token")
        try box.shell("chmod +x .git/hooks/pre-commit; touch blank; git add .; echo clean >dir/config").succeed()
        let refused = try box.shell("git commit -qm leak")
        #expect(refused.status != 0 && refused.errors == "dir/config:2: token\n")
        try box.shell("git add .; echo first-token >dir/config; git commit -qm clean").succeed()
        #expect(try box.shell("git commit -qam leak").errors == "dir/config:1: token\n")
    }
}
