import VaultCore
import VaultCrypto
import VaultMigration
import VaultProject
import VaultSystem
import VaultText

extension FuzzTarget {
    static let json = importer(
        "json", formats: [.json, .legacy, .flatJSON],
        samples: [
            "export-v1.json", "legacy-array.json", "legacy-commented.json", "legacy-single.json", "legacy-utf16.json",
            "nested.json",
        ])

    /// Property lists, and the hex and base64 around them.
    static let plist = importer(
        "plist", formats: [], samples: ["legacy-binary.plist", "legacy-xml.plist", "legacy-keychain.hex"]
    ) { samples in
        let types =
            "<plist><dict><key>a</key><array><integer>-0x1F</integer><real>1e3</real><true/>"
            + "<date>2027-03-01T12:00:00Z</date><string>&#x41;&#66;&amp;</string></array>"
            + "<key>fiaxe.r2credentials</key><data>\(Base64.encode(try Fixtures.read("import/legacy-single.json")))"
            + "</data></dict></plist>"
        return [Bytes(text: Base64.encode(samples[0])), Bytes(text: types)]
    }

    static let csv = importer(
        "csv", formats: [.csv, .keeper, .enpass],
        samples: [
            "csv-headers.csv", "keepass-ref.csv", "1password.csv", "bitwarden.csv", "chrome.csv", "iam.csv",
            "keepassxc.csv",
        ]
    ) { _ in
        let entries = try Import(Fixtures.read("import/export-v1.json")).entries
        return [
            try Export(entries.filter { $0.content.protection == nil }, format: .csv).bytes,
            Bytes(text: "Wiki,Username,ann,*Password,p,a note\n"),
            Bytes(text: "!type,!group_id,!group_name,!group_parent,title,password\ngroup,1,A,0,,\nentry,1,,,a,p\n"),
        ]
    }

    static let settings = importer(
        "settings", formats: [.dotenv, .aws, .rclone],
        samples: [
            "windows.env", "aws-credentials.ini", "rclone.conf", "env-backticks.env", "env-apostrophe.env",
            "env-shell-line.env", "aws-nested-endpoint.ini",
        ]
    ) { _ in [Bytes(text: "```sh\nexport A='x\ny' # note\nB=\"\\n\\\"\"\n```\n")] }

    /// The JSON of password managers and secret stores.
    static let records = importer("records", formats: [], samples: ["json-records.json", "json-array-message.json"]) {
        _ in
        [
            #"{"vaults":{"v":{"name":"V","items":[{"itemId":"1","state":1,"data":{"metadata":{"name":"a"},"#
                + #""extraFields":[{"fieldName":"f","data":{"totpUri":"x"}}],"content":{"password":"p"}}}]}}}"#,
            #"{"folders":[{"uuid":"f","title":"F","parent_uuid":"f"}],"items":[{"title":"a","template_type":"t","#
                + #""folders":["f"],"fields":[{"label":"l","type":"password","value":"p"}]}]}"#,
            #"{"Parameters":[{"Name":"/a/b","Type":"SecureString","Value":"p"}],"NextToken":"t"}"#,
            #"{"name":"projects/1/secrets/a/versions/1","payload":{"data":"cHc="}}"#,
            #"{"services":[{"name":"a","secret":"GE","otp":{"digits":8},"groupId":"g"}],"groups":[{"id":"g","name":"G"}]}"#,
            #"{"data":{"data":{"a":"1"},"metadata":{"version":1}}}"#,
        ].map(Bytes.init(text:))
    }

    static let yaml = importer("yaml", formats: [.yaml], samples: ["settings.yaml", "kubernetes.yaml"])

    static let pass = FuzzTarget(
        name: "pass",
        seeds: {
            [
                "pw\nlogin: ann\notpauth://totp/a?secret=GE\na note\n", "-----BEGIN KEY-----\nYQ==\n",
                "\nContent-Transfer-Encoding: Base64\n/wA=\n", "GOPASS-SECRET-1.0\nPassword: p\n",
            ].map(Bytes.init(text:))
        },
        run: { input in
            let result = try attempt {
                var importer = Importer(Import.Options())
                try importer.read(passEntry: input, named: "a", from: "a.gpg")
                return try importer.finish()
            }
            try result.map { try requireRoundTrips($0.entries) }
            return result != nil
        })

    private static func read(_ input: Bytes, as format: ImportFormat?) throws -> Import {
        var options = Import.Options()
        options.format = format
        options.prefix = format == nil ? "" : "p"
        options.yamlAsJSON = YAMLImport.json
        var importer = Importer(options)
        try importer.read(input, from: nil)
        return try importer.finish()
    }

    /// Reads the input as each of `formats`, and as whatever it is taken for.
    private static func importer(
        _ name: String, formats: [ImportFormat], samples: [String],
        more: @escaping @Sendable ([Bytes]) throws -> [Bytes] = { _ in [] }
    ) -> FuzzTarget {
        let seeds: @Sendable () throws -> [Bytes] = {
            let files = try samples.map { try Fixtures.read("import/" + $0) }
            return try files + more(files)
        }
        return FuzzTarget(name: name, seeds: seeds) { input in
            let found = try attempt { try read(input, as: nil) }
            var results = [found]
            for format in formats where format != found?.formats.first {
                results.append(try attempt { try read(input, as: format) })
            }
            for case let result? in results { try requireRoundTrips(result.entries) }
            return found != nil
        }
    }

    private static func requireRoundTrips(_ entries: [NamedContent]) throws {
        try require(Set(entries.map(\.name)).count == entries.count, "imported names differ")
        for entry in entries { try require(try entry.content.validated() == entry.content, "an import is valid") }
        guard !entries.isEmpty else { return }
        try require(try Import(Export(entries, format: .json).bytes).entries == entries, "json is lossless")
        if let sheet = try attempt({ try Export(entries, format: .csv) }) {
            try require(try Import(sheet.bytes).entries == entries, "csv gives the entries back")
        }
        if let array = try attempt({ try Export(entries, format: .legacy) }) { try attempt { try Import(array.bytes) } }
    }
}
