import TestSupport
import Testing
import VaultText

@Suite(.enabled(if: Project.runsInterop)) struct ProjectInteropTests {
    private struct ComposeConfig: Decodable {
        struct Service: Decodable { let environment: [String: String] }

        let services: [String: Service]
    }

    static let awkwardFiles: [[String]] = [
        [AdoptTests.settings + AdoptTests.secrets],
        [#"A="say \"hi\"\t\\ \z \0101""# + "\n" + #"B='it\'s \n $A'"# + "\nC=it's \"bare\"\nD=`a #b`\nE=''\nF=\n"],
        ["PEM=\"-----BEGIN KEY-----\nMIIE+/=\n\n-----END KEY-----\n\"\nJSON='{\n  \"a\": [1]\n}'\n"],
        ["# note\nA=a#b\nB=a #b\nC=a\t#b\nD= #b\nE=\"a #b\" # c\n  # indented\nF='#'#c\n"],
        ["A=$\nB=a$$b\nC=\"\\$A\"\nD=$1$ x\nE=pa$sword\nF='$(x)'\nG=$2b$10$abc/def\n"],
        ["U=app\nE=\nA=$U:${U}_x\nB=${E:-d}${E-d}${N:-${U}x}${U:+y}${N+z}\nC=$LATER\nLATER=1\nU=${U}2\nD=${U:-{a}}b\n"],
        ["TF_VAR_db_password=one\ntf_var_db_password=two\nexport camelCase = three\nspring.url: four\nx-y[0]=5\né=6\n"],
        ["\u{feff}A=1\r\n\r\n# note\r\nB=\"x\r\ny\"\r\nC='z'\r\nD=\r\nE=last"],
        ["A=no\nB=007\nC=1.10\nD=~\nE=null\nF=vault://a\nG={{ vault://a }}\nH=\u{a0}é😀 \n"],
        ["A=1\nB=${A}\nKEPT=x\n", "C=$A\nA=2\nD=$A$B\n"],
    ]

    let box: Sandbox

    init() throws { box = try Sandbox() }

    @Test(arguments: awkwardFiles) func adoptGivesWhatComposeReads(files: [String]) throws {
        let names = files.indices.map { "\($0).env" }
        for (name, text) in zip(names, files) { try box.write(name, text) }
        try box.write("compose.yaml", "services: {app: {image: none, env_file: [\(names.joined(separator: ", "))]}}")
        let config = try box.run(["docker-compose", "config", "--format", "json"]).json(ComposeConfig.self)
        // Its output is a Compose file again, in which a $ is doubled.
        let expected = try #require(config.services["app"]).environment.mapValues {
            Bytes($0.replacing("$$", with: "$").utf8)
        }
        try box.run(["vault", "adopt", "--dialect", "compose"] + names).succeed()
        let inherited = Set(box.variables.keys)
        let found = try box.vault("run", "--", "env", "-0").environment().filter { !inherited.contains($0.key) }
        #expect(found == expected && !found.isEmpty)
    }

    @Test func composeTakesVariablesFromRun() throws {
        try box.write("source.env", "PORT=3000\nTOKEN='a \"b\" #c'\n")
        try box.write("compose.yaml", "services: {app: {image: none, environment: [PORT, TOKEN]}}")
        let config = try box.shell("vault adopt source.env; vault run -- docker-compose config --format json")
        #expect(
            try config.json(ComposeConfig.self).services["app"]?.environment == ["PORT": "3000", "TOKEN": "a \"b\" #c"])
    }

    @Test func direnvLoadsAProjectAndReloadsItAfterAChange() throws {
        let manual = try box.text(Project.root + "/docs/projects.md").split(separator: "\n")
        try box.write("app/.envrc", manual.drop { $0 != "# .envrc" }.prefix { $0 != "```" }.joined(separator: "\n"))
        try box.write("app/.env", "PORT=3000\nTOKEN=\"it's first\"\n")
        // direnv compares times in whole seconds, so the first files are made older.
        let script = """
            vault init secrets.vault; cd app; vault adopt .env; touch -d '1 hour ago' vault.yaml ../secrets.vault
            direnv allow
            prompt() { eval "$(direnv export bash)"; echo "${PORT-none} ${TOKEN-none}"; }
            prompt
            echo second | vault set dev/TOKEN; prompt
            sed -i s/3000/8080/ vault.yaml; prompt
            cd ..; prompt
            """
        let expected = ["3000 it's first", "3000 second", "8080 second", "none none"]
        #expect(try box.run(["bash", "-ec", script]).succeed().lines == expected)
    }

    @Test func boto3AndRcloneUseTwoBucketsInOneProcess() throws {
        let stores = try [MinIO(), MinIO()]
        try stores[1].request("PUT", "/backups").succeed()
        try box.vault("init", "secrets.vault").succeed()
        try box.addSet("r2/media", at: stores[0].endpoint).succeed()
        try box.addSet("r2/backups", at: stores[1].endpoint, bucket: "backups").succeed()
        try box.write("vault.yaml", "use: [MEDIA_=r2/media, BACKUP_=r2/backups]")
        let program = """
            import os, boto3
            def bucket(prefix):
                get = lambda name: os.environ[prefix + name]
                store = boto3.resource(
                    "s3", endpoint_url=get("ENDPOINT"), region_name=get("REGION"),
                    aws_access_key_id=get("ACCESS_KEY_ID"), aws_secret_access_key=get("SECRET_ACCESS_KEY"))
                return store.Bucket(get("BUCKET"))
            media, backup = bucket("MEDIA_"), bucket("BACKUP_")
            media.put_object(Key="photo", Body=b"some content")
            backup.put_object(Key="by-boto3", Body=media.Object("photo").get()["Body"].read())
            """
        try box.vault("run", "--", "python3", "-c", program).succeed()
        try box.shell("vault run -- rclone copyto media:media/photo backup:backups/by-rclone").succeed()
        for key in ["by-boto3", "by-rclone"] {
            #expect(try stores[1].request("GET", "/backups/" + key).text == "some content")
        }
    }

    @Test func theAWSCLIStillWorksAfterGitHubsFormatWithAProfileSet() throws {
        try box.vault("init", "secrets.vault").succeed()
        try box.addSet(at: "http://127.0.0.1:1").succeed()
        try box.write(box.home + "/.aws/credentials", "[old]\naws_access_key_id=old\naws_secret_access_key=old\n")
        box.variables["AWS_PROFILE"] = "old"
        try box.vault("env", "r2/media", "--format", "github", with: ["GITHUB_ENV": "github"]).succeed()
        // Each variable is three lines: NAME<<MARK, the value, and MARK.
        let lines = try box.text("github").split(separator: "\n", omittingEmptySubsequences: false)
        for start in stride(from: 0, to: lines.count - 1, by: 3) {
            box.variables[String(lines[start].prefix { $0 != "<" })] = String(lines[start + 1])
        }
        let exported = try box.shell("aws configure export-credentials --format env-no-export").succeed()
        #expect(exported.lines.contains("AWS_ACCESS_KEY_ID=" + StandInStore.keyId))
    }

    @Test func theSchemaTakesTheManualsFilesAndNoUnknownKey() throws {
        let program = #"""
            import json, re, sys, jsonschema, yaml
            schema = json.load(open(sys.argv[1] + "/vault.schema.json"))
            files = re.findall(r"```yaml\n(default:.*?)```", open(sys.argv[1] + "/projects.md").read(), re.S)
            for text in files + ["var: {}", "environments: {dev: {default: dev}}", "vars: {A: [1]}"]:
                print(jsonschema.Draft7Validator(schema).is_valid(yaml.safe_load(text)))
            """#
        let verdicts = try box.run(["python3", "-c", program, Project.root + "/docs"]).succeed().lines
        #expect(verdicts.count > 3 && verdicts.drop { $0 == "True" } == ["False", "False", "False"])
    }
}
