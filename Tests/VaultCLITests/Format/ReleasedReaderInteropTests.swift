import TestSupport
import Testing

/// A team that gives no grant can keep its older programs.
@Suite(.enabled(if: Project.runsInterop)) struct ReleasedReaderInteropTests {
    private let released = [
        "python3", "-B", Project.root + "/Tests/Compat/releases/1.0/read_vault.py", "secrets.vault",
    ]

    private let writes = [
        "vault import many.env",
        "vault add dev/token --generate --note 'a note' --owner ops --tag api --expires 2031-01-01",
        "vault set dev/token --generate; vault set prod/token --generate",
        "vault add protected --generate --protect --kdf interactive",
        "vault mv dev/token prod/moved --yes; vault rm NAME_7; vault tag checked prod/",
        "vault member add ci --yes --new-key --role writer > ci",
        #"VAULT_KEY=$(cat ci) vault set prod/token --generate"#,
        "ssh-keygen -q -t ed25519 -N '' -f ana; vault member add ana --yes --ssh ana.pub",
        "vault member add recovery --yes --passphrase --role owner --kdf interactive",
        """
        unset VAULT_KEY
        VAULT_PASSPHRASE=$VAULT_NEW_PASSPHRASE VAULT_NEW_PASSPHRASE='another made-up one' vault passwd --kdf interactive
        """,
        "vault forget NAME_7 --yes",
        "vault member role ci reader",
        "vault member access ci --yes --all --role writer",
        "vault member access ana --yes --all --role writer",
        "cp secrets.vault theirs.vault; vault --vault theirs.vault set theirs --generate; vault merge theirs.vault",
        """
        cp secrets.vault theirs.vault
        XDG_STATE_HOME=$PWD/other vault --vault theirs.vault member add forked --yes --new-key
        vault member rm ci
        vault merge theirs.vault --yes
        """,
    ]

    @Test func opensAVaultAfterWritesWithoutAGrant() throws {
        let sandbox = try Sandbox.withVault()
        sandbox.variables["VAULT_NEW_PASSPHRASE"] = "a made-up passphrase"
        sandbox.variables["VAULT_PROTECT_PASSPHRASE"] = "a second passphrase"
        try sandbox.write("many.env", (0..<300).map { "NAME_\($0)=value-\($0)\n" }.joined())
        for script in writes {
            try sandbox.shell(script).succeed()
            let outcome = try sandbox.run(released)
            #expect(try outcome.json(ReaderOutput.self).liveNames == sandbox.vault("ls").lines, "\(script)")
            let isSame = try outcome.output == sandbox.run(readerScript("read_vault.py", "secrets.vault")).output
            #expect(isSame, "\(script)")
        }

        try sandbox.vault("member", "add", "dev", "--new-key", "--only", "dev/", "--yes").succeed()
        let outcome = try sandbox.run(released)
        #expect(outcome.status == 5)
        #expect(outcome.errors.contains("a newer format"))
    }
}
