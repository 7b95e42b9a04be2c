import TestSupport
import Testing

struct ImportSourceTests {
    let box: Sandbox

    init() throws { box = try Sandbox.withVault() }

    @Test func yamlScalarsStayText() throws {
        let outcome = try box.vault("import", importSample("settings.yaml")).succeed()
        #expect(outcome.errors.contains("line 8: skipped 'db/replica'"))
        let values = try ["db/pin", "db/debug", "db/ratio", "db/key"].map(box.get)
        #expect(values == ["007", "no", "1.10", "line 1\nline 2\n"])
    }

    @Test func yamlGoesThroughTheSameReadersAsJSON() throws {
        #expect(try box.vault("import", importSample("kubernetes.yaml")).succeed().errors.contains("ConfigMap"))
        try box.vault("import", "-", input: "- name: wiki\n  password: 0123\n").succeed()
        try box.vault("import", "-", input: "keys: name, password, url\nother: 1\n").succeed()
        #expect(try ["db/password", "db/port", "wiki", "other"].map(box.get) == ["made-up", "5432", "0123", "1"])
    }

    @Test(arguments: [
        ("a: 1\nb: !hunter2\n", "line 2: a tag"), ("a: 1\na: hunter2\n", "line 2: this key"),
        ("a: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  3031\n", "ansible-vault"),
        ("a: ENC[AES256_GCM,data:hunter2]\nsops:\n  mac: x\n", "sops decrypt"),
        ("a: " + String(repeating: "[", count: 70), "64 levels"), ("Ding,Geheim\na,hunter2\n", "--column password="),
    ])
    func aRefusalSaysWhatToDo(text: String, advice: String) throws {
        let outcome = try box.vault("import", "-", input: text)
        #expect(outcome.status == 8 && outcome.errors.contains(advice) && !outcome.errors.contains("hunter2"))
    }

    @Test func theEncryptedSampleIsRefused() throws {
        let outcome = try box.vault("import", importSample("still-encrypted.env"))
        #expect(outcome.status == 8 && outcome.errors.contains("dotenvx decrypt"))
    }

    @Test func columnsCanBeNamed() throws {
        let sheet = "Ding,Geheim\na,pw\n"
        try box.vault("import", "-", "--column", "title=Ding", "--column", "password=Geheim", input: sheet).succeed()
        #expect(try box.get("a") == "pw")
        for wrong in ["title", "colour=Ding"] {
            #expect(try box.vault("import", "-", "--column", wrong, input: sheet).status == 2)
        }
    }

    @Test func severalFilesAreOneImport() throws {
        try box.write("credentials", "[default]\naws_access_key_id = k\naws_secret_access_key = s")
        try box.write("config", "[default]\nregion = eu-west-1\n")
        try box.write("broken", "A='open")
        let refused = try box.vault("import", "credentials", "config", "broken")
        #expect(refused.status == 8 && refused.errors.contains("broken: line 1"))
        #expect(try box.vault("ls").lines.isEmpty)
        try box.vault("import", "credentials", "config").succeed()
        #expect(try ["default:secretAccessKey", "default:region"].map(box.get) == ["s", "eu-west-1"])
    }

    @Test func aFolderMustBeAStore() throws {
        try box.write("store/readme", "x")
        #expect(try box.vault("import", "store").errors.contains("not a pass store"))
        try box.write("store/a.age", "x")
        #expect(try box.vault("import", "store").errors.contains("age --decrypt"))
    }

    @Test func rcloneGetsItsSettingsButNoneThatReadsAFile() throws {
        let file = try box.text(importSample("rclone-settings.conf")) + "shared_credentials_file = x\nenv_auth = true\n"
        try box.vault("import", "-", input: file).succeed()
        let variables = try box.vault("env", "archive", "--format", "json").json([String: String].self)
        #expect(variables["RCLONE_CONFIG_R2_SSE_CUSTOMER_KEY"] == "made-up-made-up-made-up-made-up1")
        #expect(variables["RCLONE_CONFIG_R2_PROVIDER"] == "Minio")
        #expect(!variables.keys.contains { $0.hasSuffix("_FILE") || $0.hasSuffix("_ENV_AUTH") })
    }

    @Test func aBareHostGetsAScheme() throws {
        try box.vault("import", importSample("endpoint-no-scheme.conf")).succeed()
        let variables = try box.vault("env", "spaces", "--format", "json").json([String: String].self)
        #expect(variables["AWS_ENDPOINT_URL"] == "https://ams9.objects.example.test")
    }

    @Test func aCodeIsRightOrRefused() throws {
        try box.put("phrase", box.text(importSample("otp-not-a-seed.txt")))
        try box.put("steam", box.text(importSample("otp-steam.txt")))
        #expect(try box.vault("otp", "phrase").status == 8)
        #expect(try box.vault("otp", "steam", "--at", "59").lines == ["YXMXJ"])
    }
}
