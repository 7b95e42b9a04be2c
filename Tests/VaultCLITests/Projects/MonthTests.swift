import TestSupport
import Testing

/// A team's month in a monorepo: three services, four environments and 40 variables each. Every task is one command,
/// and nobody edits `vault.yaml` by hand.
@Suite struct MonthTests {
    private static let services = ["api", "web", "worker"]
    private let box: Sandbox

    init() throws {
        box = try Sandbox()
        for service in Self.services {
            for environment in ["dev", "staging", "prod"] {
                try box.write("../files/\(service)-\(environment).env", Self.file(of: service, in: environment))
            }
        }
        try box.shell("mkdir api web worker; git init -q -b main; vault init secrets.vault").succeed()
    }

    /// 16 secrets of its own, one that all share, a URL made from a password, and 22 settings.
    private static func file(of service: String, in environment: String) -> String {
        var random = SeededGenerator(seed: (service + environment).utf8.reduce(0) { $0 &* 31 &+ Int($1) })
        var lines = (1...15).map {
            "TOKEN_\($0)=\(String(random.next(), radix: 36))\(String(random.next(), radix: 36))"
        }
        lines += ["DB_PASSWORD=pw\(random.next())", "DATABASE_URL=postgres://app:${DB_PASSWORD}@db/app"]
        lines += ["SENTRY_TOKEN=one-for-all-4f9c2e71b8d3", "PORT=3000", "DB_HOST=db.\(environment).internal"]
        lines += ["LOG_LEVEL=\(environment == "prod" ? "warn" : "debug")"] + (1...19).map { "LIMIT_\($0)=\($0 * 10)" }
        return lines.joined(separator: "\n") + "\n"
    }

    @discardableResult
    private func run(_ script: String, with: [String: String?] = [:]) throws -> Outcome {
        try box.shell(script, with: with).succeed()
    }

    private func values(_ service: String, _ environment: String) throws -> [String: String] {
        try box.vault("-C", service, "env", "-e", environment, "--format", "json", "--shared").json(
            [String: String].self)
    }

    @Test func everyTaskIsOneCommand() throws {
        try moveIn()
        try addEnvironments()
        try workWithPersonalValues()
        try changeVariables()
        try findSlips()
        try mergePullRequests()
        try letAContractorGo()
        try deploy()
    }

    private func moveIn() throws {
        for service in Self.services {
            let files = ["dev", "staging", "prod"].map { "\($0)=../../files/\(service)-\($0).env" }.joined(
                separator: " ")
            try run("vault -C \(service) adopt \(files) --folder \(service) --plain-settings --plain DATABASE_URL")
            #expect(try values(service, "prod").count == 40)
        }
        try run("vault check --strict")
        // The one value that all share is one finding, and no setting is any.
        let findings = try box.vault("audit")
        #expect(findings.lines.dropFirst().count == 1 && findings.text.contains("SENTRY_TOKEN"), "\(findings.text)")
    }

    private func addEnvironments() throws {
        try run("vault -C api extend staging preview; vault -C web extend staging preview")
        #expect(try values("api", "preview") == values("api", "staging"))
        let lines = Self.file(of: "worker", in: "preview").split(separator: "\n")
        try box.write("../files/preview.env", lines.dropFirst(4).joined(separator: "\n"))
        try box.write("../files/forgotten.env", lines.prefix(4).joined(separator: "\n"))
        try run("vault -C worker adopt preview=../../files/preview.env --plain-settings --plain DATABASE_URL")
        let lacking = try box.vault("check", "--strict")
        #expect(lacking.status == 10 && (1...4).allSatisfy { lacking.text.contains("TOKEN_\($0):") }, "\(lacking.text)")
        try run("vault -C worker import ../../files/forgotten.env -e preview; vault check --strict")
        #expect(try values("worker", "preview").count == 40)
        try run("git add -A; git commit -qm 'Move to vault'")
    }

    private func workWithPersonalValues() throws {
        try box.write(
            "../files/.env.local", "PORT=4000\nLOG_LEVEL=trace\nDB_HOST=localhost\nTOKEN_1=my-token\nMINE=1\n")
        try run("vault -C api import ../../files/.env.local -e dev --local")
        let ran = try run("vault -C api run -- printenv PORT LOG_LEVEL DB_HOST TOKEN_1 MINE")
        #expect(ran.lines == ["4000", "trace", "localhost", "my-token", "1"] && ran.errors.contains("TOKEN_1"))
        #expect(try run("git status --porcelain").text == "")
    }

    private func changeVariables() throws {
        for service in Self.services { try run("vault -C \(service) set QUEUE_KEY -e all --generate") }
        #expect(
            try Set(["dev", "staging", "prod", "preview"].compactMap { try values("web", $0)["QUEUE_KEY"] }).count == 4)

        var expected = try values("web", "staging")
        for number in 1...5 {
            expected["TOKEN_\(number)"] = "edited-\(number)"
            expected["LIMIT_\(number)"] = "\(number)"
        }
        let script =
            #"sed -E 's/^TOKEN_([1-5])=.*/TOKEN_\1=edited-\1/; s/^LIMIT_([1-5])=.*/LIMIT_\1=\1/' "$1" > ~/t; cat ~/t > "$1""#
        try box.installScript("editor", script)
        let (entries, prod) = try (run("vault ls").lines, values("web", "prod"))
        try run("EDITOR=editor vault -C web edit -e staging")
        #expect(
            try values("web", "staging") == expected && values("web", "prod") == prod
                && run("vault ls").lines == entries)

        try run("vault -C api promote dev prod TOKEN_1 LOG_LEVEL --yes")
        let promoted = try values("api", "prod")
        #expect(try promoted["TOKEN_1"] == values("api", "dev")["TOKEN_1"] && promoted["LOG_LEVEL"] == "debug")
        try run("vault -C worker rm TOKEN_15 LIMIT_19 -e all; vault check --strict")
    }

    private func findSlips() throws {
        try run("vault set prod/api/STRIPE_SECRET_KY --generate")
        #expect(try box.vault("check", "--strict").text.contains("prod/api/STRIPE_SECRET_KY"))
        try run("vault rm prod/api/STRIPE_SECRET_KY")

        // Prod once got a token of its own, which now hides the shared one that was rotated.
        try run(
            "vault set common/MAPS_KEY --generate; vault -C web set MAPS_KEY vault://common/MAPS_KEY -e all --reference"
        )
        try run("vault -C web set MAPS_KEY -e prod --generate; vault set common/MAPS_KEY --generate")
        #expect(try run("vault -C web ls MAPS -e prod").text.contains("prod/web/MAPS_KEY  (hides common/MAPS_KEY)"))
        try run("vault -C web set MAPS_KEY vault://common/MAPS_KEY -e prod --reference; vault check --strict")
        #expect(try values("web", "prod")["MAPS_KEY"] == box.get("common/MAPS_KEY"))
    }

    /// The host is a bare repository, and merges with no key and no driver.
    private func mergePullRequests() throws {
        try run("git commit -qam 'Change variables'; git clone -q --bare . ../host; git remote add origin ../host")
        let requests = [
            ("one", "set LIMIT_2 25 -e all --plain"), ("two", "set CACHE_SIZE 64 -e all --plain"),
            ("three", "set WEBHOOK_KEY -e all --generate"), ("four", "set TOKEN_9 -e prod --generate"),
        ]
        for (branch, command) in requests {
            try run(
                "git switch -qc \(branch) main; vault -C api \(command); git commit -qam \(branch); git push -q origin \(branch)"
            )
        }
        let rotated = try box.get("prod/api/TOKEN_9")
        try box.installScript(
            "press-merge",
            """
            set -e; cd ../host; tree=$(git merge-tree --write-tree main "$1")
            git update-ref refs/heads/main "$(git commit-tree "$tree" -p main -p "$1" -m Merge)"
            """)
        try run("git switch -q main; press-merge one; press-merge two; press-merge three")
        #expect(try box.shell("press-merge four").status != 0)
        try run("vault git update --all; press-merge four; git pull -q origin main; vault check --strict")
        let merged = try values("api", "prod")
        #expect(merged["LIMIT_2"] == "25" && merged["CACHE_SIZE"] == "64" && merged["WEBHOOK_KEY"] != nil)
        #expect(merged["TOKEN_9"] == rotated)
    }

    private func letAContractorGo() throws {
        let key = try run("vault member add carl --new-key --only dev/ --yes").lines[0]
        let known = try run("vault -C api env --only secrets --format json", with: ["VAULT_KEY": key]).json(
            [String: String].self)
        try run("vault member rm carl; vault rotate --exposed --generate --yes; vault check --strict")
        for environment in ["dev", "prod"] {
            #expect(try Set(values("api", environment).values).isDisjoint(with: known.values))
        }
        try run("vault audit --only exposed")
    }

    private func deploy() throws {
        let secrets = try run("vault -C api env -e prod --only secrets --format json").json([String: String].self)
        #expect(secrets["DATABASE_URL"] != nil && secrets["PORT"] == nil && secrets["DB_HOST"] == nil)
        let mistyped = try box.shell("vault -C api env -e prd --only secrets --format json")
        #expect(mistyped.status == 3 && mistyped.output.isEmpty && mistyped.errors.contains("'prod'"))
        #expect(try box.shell("vault -C api env -e dev --only secrets --format json").status == 6)
    }
}
