import TestSupport
import Testing
import VaultSystem

@Suite(.enabled(if: Project.runsInterop), .serialized) struct InstallInteropTests {
    private let release: LoopbackRelease
    /// A machine without `vault`.
    private let box: Sandbox

    init() throws {
        release = try LoopbackRelease()
        box = try Readme.newMachine()
        try Path.remove(box.root + "/bin/vault")
        box.variables["PATH"] = box.root + "/bin:/usr/bin:/bin"
    }

    private func install(_ options: String..., from repository: String? = nil) throws -> Outcome {
        try box.run(
            ["sh", Project.root + "/.ci/install.sh", "--repository", repository ?? release.repository] + options)
    }

    private func runAction(_ inputs: [String: String?]) throws -> Outcome {
        let runner: [String: String?] = [
            "GITHUB_SERVER_URL": release.server.endpoint, "GITHUB_REPOSITORY": "a/user", "RUNNER_TEMP": box.home,
            "GITHUB_PATH": box.path("../added"), "ACTION_REPOSITORY": "owner/project",
            "ACTION_REF": "v" + release.version,
        ]
        let variables = runner.merging(inputs) { _, input in input }
        return try box.run(["sh", Project.root + "/.github/actions/install/run.sh"], with: variables)
    }

    private func expectTheReadmeToRun(from folder: String) throws {
        box.variables["PATH"] = folder + ":/usr/bin:/bin"
        let transcript = try Readme(box).transcript
        let replayed = try transcript.filter { $0.hasPrefix("$ ") }.flatMap {
            try [$0] + box.shell(String($0.dropFirst(2))).succeed().lines
        }
        #expect(transcript.count > 10 && replayed == transcript)
    }

    @Test func theScriptInstallsWhatRunsTheReadme() throws {
        #expect(try install().succeed().text.contains("Add \(box.home)/.local/bin to your PATH"))
        #expect(try box.text(box.home + "/.local/share/man/man1/vault.1").contains(".TH"))
        #expect(try box.list(box.home + "/.local/share/vault") == ["vault.schema.json"])
        try expectTheReadmeToRun(from: box.home + "/.local/bin")
    }

    @Test func theActionInstallsWhatRunsTheReadme() throws {
        try runAction([:]).succeed()
        try expectTheReadmeToRun(from: box.text("../added").trimmed)
    }

    @Test func theActionNeedsAVersionAndHoldsToAChecksum() throws {
        #expect(try runAction(["ACTION_REF": "main"]).status == 2)
        let wrong = try runAction(["INPUT_SHA256": String(repeating: "0", count: 64)])
        #expect(wrong.status == 1 && wrong.errors.contains("checksum") && !Path.exists(box.path("../added")))
        try runAction(["ACTION_REF": "main", "INPUT_VERSION": "latest", "INPUT_NAME": "r2vault"]).succeed()
        try runAction(["ACTION_REPOSITORY": "", "INPUT_REPOSITORY": release.repository]).succeed()
        #expect(try box.list(box.home + "/vault/bin") == ["r2vault", "vault"])
    }

    @Test func aChangedArchiveIsRefusedAndTheOldProgramStays() throws {
        try install().succeed()
        let before = FileStatus(path: box.home + "/.local/bin/vault")
        try release.box.shell("for archive in *.tar.gz; do echo more | gzip >>$archive; done").succeed()
        let outcomes = try [install(), runAction([:])]
        for outcome in outcomes { #expect(outcome.status == 1 && outcome.errors.contains("Nothing was installed")) }
        #expect(before != nil && FileStatus(path: box.home + "/.local/bin/vault") == before)
        #expect(
            try release.box.run([Project.root + "/.ci/release", ".", "https://a.test", release.version]).status == 1)
    }

    @Test(arguments: [
        ("Linux", "x86_64", "linux-x86_64"), ("Linux", "aarch64", "linux-aarch64"), ("Darwin", "arm64", "macos-arm64"),
    ])
    func eachSystemGetsItsOwnArchive(system: String, processor: String, platform: String) throws {
        try box.installScript("uname", "[ $1 = -s ] && echo \(system) || echo \(processor)")
        let outcome = try install("--sha256", "0")
        #expect(try outcome.errors.contains("\(release.archive(for: platform)) is \(release.checksum(for: platform))"))
    }

    @Test func anotherProgramIsKeptAndAnotherNameWorks() throws {
        try box.installScript("vault", "echo 'Vault v1.15.0'")
        let refused = try install("--prefix", box.root)
        #expect(try refused.status == 1 && refused.errors.contains("--name") && box.list("../bin") == ["vault"])
        try install("--prefix=~/a b", "--name", "r2vault", "--version", "v" + release.version).succeed()
        #expect(try box.text(box.home + "/a b/share/zsh/site-functions/_r2vault").contains("r2vault"))
        let sandboxed = """
            PATH="$HOME/a b/bin:$PATH"; r2vault init secrets.vault --key; echo made-up | r2vault set token
            r2vault run --sandbox token -- echo confined
            """
        #expect(try box.shell(sandboxed).succeed().lines.last == "confined")
    }

    /// This `install` refuses GNU's -D, and no shell has expanded the prefix.
    @Test func makeInstallWorksWithAMacsToolsAndShell() throws {
        try box.installScript("install", "[ $1 = -m ] && exec /usr/bin/install \"$@\"")
        try box.run([Project.root + "/.ci/install", Project.binary, "~/.local", "vault"]).succeed()
        #expect(try box.run([box.home + "/.local/bin/vault", "--version"]).text == "vault \(release.version)\n")
    }

    @Test func badRequestsAreNamed() throws {
        #expect(try install("--version", "0.0.1").errors.contains("cannot download"))
        #expect(try install(from: "ftp://127.0.0.1/project").errors.contains("https://"))
        #expect(try install(from: "").errors.contains("--repository"))
        #expect(try install("--name", "../x").status == 2 && install("--prefix").status == 2)
        try box.installScript("uname", "echo Haiku")
        #expect(try install().errors.contains("no archive is made for Haiku") && box.list(box.home) == [])
    }

    @Test func everyInstallingLineOfTheDocsRuns() throws {
        let pages = try ["README.md", "docs/ci.md", "docs/getting-started.md"].map {
            try box.text(Project.root + "/" + $0)
        }
        let lines = Set(pages.flatMap { $0.matches(of: /curl -fsSL .*install\.sh \| sh.*/).map { String($0.output) } })
        #expect(lines.count >= 3)
        for line in lines {
            let local = line.replacing("https://github.com/OWNER/REPOSITORY", with: release.repository)
                .replacing("v2.0.0", with: "v" + release.version).replacing("--prefix /", with: "--prefix ./")
            try #require(!local.contains("https://"))
            #expect(try box.shell(local).succeed().text.hasPrefix("Installed vault \(release.version)"), "\(line)")
        }
    }

    @Test func theFormulaIsRubyAndNamesEachArchive() throws {
        try release.box.run(["ruby", "-c", "vault.rb"]).succeed()
        let formula = try release.box.text("vault.rb")
        for platform in LoopbackRelease.platforms {
            let checksum = try release.checksum(for: platform)
            #expect(formula.contains("/\(release.archive(for: platform))\"\n      sha256 \"\(checksum)\""))
        }
        let listing = try release.box.run(["tar", "-tzf", release.archive(for: "macos-arm64")]).succeed().lines
        for file in formula.matches(of: /\.install "(.*)"/) {
            #expect(listing.contains { $0.hasSuffix(file.1) || $0.hasSuffix(file.1 + "/") })
        }
    }
}
