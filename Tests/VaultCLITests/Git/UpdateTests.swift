import TestSupport
import Testing

/// The host is a bare repository, and `job` a clone with a writer's key. Neither has the driver.
@Suite struct UpdateTests {
    let box: Sandbox
    let job: Sandbox

    init() throws {
        box = try Sandbox.withRepository()
        job = try Sandbox()
        job.variables = job.variables.filter { !$0.key.hasPrefix("GIT_AUTHOR") && !$0.key.hasPrefix("GIT_COMMITTER") }
        job.variables["VAULT_KEY"] = try box.shell("vault member add job --new-key --role writer; save").succeed().text
            .trimmed
        try box.shell("echo 0 >code; git add .; save; git clone -q --bare . ../host; git remote add origin ../host")
            .succeed()
        try job.shell("git clone -q --depth 1 'file://\(box.root)/host' .").succeed()
    }

    private func branch(_ name: String, _ script: String) throws {
        try box.shell("git switch -qc '\(name)' main; \(script); git push -q origin HEAD; git switch -q main").succeed()
    }

    private func tips() throws -> String { try box.shell("git -C ../host for-each-ref").succeed().text }

    /// Presses the host's merge button.
    private func pressButton(_ branch: String) throws -> Int32 {
        try box.shell(
            """
            cd ../host; tree=$(git merge-tree --write-tree main \(branch))
            git update-ref refs/heads/main "$(git commit-tree -p main -p \(branch) -m merge "$tree")"
            """
        ).status
    }

    @Test func threeUnrelatedPullRequestsNeedNoPerson() throws {
        for name in ["one", "two", "three"] { try branch(name, "echo 1 >\(name); git add .; edit \(name) 1") }
        #expect(try pressButton("one") == 0 && pressButton("two") != 0)
        let before = try tips()
        #expect(
            try job.vault("git", "update", "--all", "--dry-run").succeed().lines == [
                "would update three", "would update two",
            ])
        #expect(try tips() == before)
        for name in ["two", "three"] {
            try job.vault("git", "update", "--all").succeed()
            #expect(try pressButton(name) == 0)
        }
        #expect(try job.vault("git", "update", "--all").succeed().text == "")
        #expect(try job.shell("git status --porcelain --ignored; ls .git | grep vault || true").text == "")
        try box.shell("git pull -q origin main; vault git check; ls one two three").succeed()
        #expect(try box.vault("ls").lines == ["k", "one", "three", "two"])
    }

    @Test func whatNeedsAPersonIsLeftAndNamedAndTheRestIsDone() throws {
        try box.shell("vault member add leaver --new-key --role writer; save").succeed()
        try branch("suspect", "edit a 1")
        try box.shell("vault member rm leaver; save").succeed()
        try branch("entry", "edit k theirs")
        try branch("code", "echo 1 >code; edit b 1")
        try branch(
            "forged",
            "rm secrets.vault; vault init secrets.vault; vault member add job \(job.vault("pubkey").text.trimmed); save; git checkout -q main -- secrets.vault; vault trust \(box.info().id); git reset -q --hard"
        )
        try branch("good", "edit c 1")
        try box.shell("echo 2 >code; edit k ours; git push -q origin main").succeed()
        let outcome = try job.vault("git", "update", "--all")
        #expect(outcome.status == 6 && outcome.lines == ["updated good"])
        for words in [
            "'suspect': the members", "'entry': both sides changed 'k'", "'code': it conflicts in 'code'", "'forged'",
        ] {
            #expect(outcome.errors.contains("left " + words))
        }
    }

    @Test func nothingThatABranchNamesIsRun() throws {
        let trap = "touch '\(job.root)/ran'"
        try branch(
            "$(id);topic",
            """
            mkdir hooks; for hook in pre-push reference-transaction post-index-change; do
            printf '#!/bin/sh\\n%s\\n' "\(trap)" >hooks/$hook; chmod +x hooks/$hook; done
            echo '* merge=trap filter=trap diff=trap' >.gitattributes; git add .; edit a 1
            """)
        try box.shell("edit b 1; git push -q origin main").succeed()
        try job.shell(
            """
            git fetch -q origin 'refs/heads/$(id);topic'; git checkout -q FETCH_HEAD; git config core.hooksPath hooks
            for key in merge.trap.driver filter.trap.clean filter.trap.smudge diff.trap.textconv core.fsmonitor; do
            git config $key "\(trap)"; done; git config merge.renormalize true; git config merge.default trap
            """
        ).succeed()
        #expect(try job.vault("git", "update", "--all").succeed().lines == ["updated $(id);topic"])
        #expect(try !job.list("..").contains("ran"))
    }

    @Test func aRefusedPushAndBadInputChangeNothing() throws {
        try branch("topic", "edit a 1")
        try box.shell("edit b 1; git push -q origin main; cd ../host/hooks; echo 'exit 1' >update; chmod +x update")
            .succeed()
        let before = try tips()
        let cases: [([String], Int32)] = [
            (["topic"], 1), (["topc"], 3), ([], 2), (["topic", "--all"], 2), (["--all", "--remote", "x"], 1),
        ]
        for (words, status) in cases {
            #expect(try job.run(["vault", "git", "update"] + words).status == status, "\(words)")
        }
        #expect(try job.vault("git", "update", "topic", with: ["VAULT_KEY": nil]).status == 4 && tips() == before)
    }

    @Test func theActionUpdatesOpenPullRequestsAndPassesWhereOneIsLeft() throws {
        for name in ["open", "closed"] { try branch(name, "edit \(name) 1") }
        try branch("clash", "edit k theirs")
        try box.shell("edit k ours; git push -q origin main").succeed()
        try job.write("../bin/gh", "#!/bin/sh\n[ -z \"${INPUT_KEY:-}${VAULT_KEY:-}\" ] && printf 'open\\nclash\\n'\n")
        let outcome = try job.shell(
            "chmod +x ../bin/gh; sh '\(Project.root)/.github/actions/update/run.sh'",
            with: ["INPUT_KEY": job.variables["VAULT_KEY"], "VAULT_KEY": nil, "GITHUB_REF_NAME": "main"])
        #expect(outcome.status == 0 && outcome.lines[0] == "updated open" && outcome.lines[1].hasPrefix("::warning::"))
    }
}
