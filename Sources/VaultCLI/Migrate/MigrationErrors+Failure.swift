import VaultMigration

extension ImportError: Explainable {
    var failure: Failure { source.map(failure(in:)) ?? Failure(status, description, hint: hint) }

    /// `source` is the file's path, or what stands for it.
    func failure(in source: String) -> Failure { Failure(status, "\(source): \(description)", hint: hint) }

    private var status: ExitStatus {
        switch cause {
        case .noGPG: .failed
        case .notDecrypted: .locked
        default: .badInput
        }
    }

    private var hint: String {
        switch cause {
        case .empty: "If it came through a pipe, check the command before it."
        case .notText: "Export a spreadsheet or a password database as CSV first."
        case .notUnicode: "Save the file as UTF-8."
        case .unknownFormat, .nothingFound:
            "Export it as CSV. `vault help import` lists the formats, and --format chooses one."
        case .foreign(let format): format.advice
        case .encrypted(let tool): tool.advice
        case .sealedVault: "Pipe `vault export --vault FILE` in. For a copy of this vault, use `vault merge FILE`."
        case .noColumn(let role):
            "Give --column \(role)=HEADER. A CSV without a header row needs one, or --format keeper-csv or enpass-csv."
        case .noSuchColumn: "--column takes a header of a CSV, or a key of the objects in a JSON or YAML list."
        case .listingWithoutValues:
            "Use `aws ssm get-parameters-by-path --with-decryption` or `aws secretsmanager batch-get-secret-value`."
        case .joinedFiles: "Name each file instead: `vault import ~/.aws/credentials ~/.aws/config`."
        case .nameInTwoFiles: "Import the files one by one, the second with --overwrite or with a --prefix."
        case .notAStore: "Name the files in it, or the folder of a pass or gopass store."
        case .noGPG: "Install GnuPG."
        case .notDecrypted: "Nothing was imported. Check that `pass show` opens that entry on this machine."
        case .cutShort, .badPropertyList: "Copy or export the file again."
        case .missingField: "Add what is missing, or take that part out of the file."
        case .inDoubt(let doubt): doubt.advice
        case .unfilled: "Single quotes keep a $ as it is, and --dialect literal does so for the whole file."
        case .notFlat: "Flatten it, or store it with `vault import`, which makes folders of it."
        case .noRows: "Check that the export was made from the right account or folder, and was not filtered."
        case .mostlyEmpty: "Delete the empty rows and columns in the spreadsheet, and save it again."
        case .newerExport: "Install a newer release."
        case .notOneEntry: "Use --prefix instead of --name."
        case .refused(let error): error.failure.hint ?? "Correct the file."
        case .expected, .unclosedQuote, .textAfterQuote, .repeated, .cellCount, .badYAML:
            "Correct the file, and try again."
        }
    }
}

extension Doubt {
    fileprivate var advice: String {
        let choice = "--dialect literal takes the file's values as they stand, and --dialect compose as Compose does."
        let sops = "From sops, pipe in `sops decrypt --output-type json FILE`."
        return switch self {
        case .bareDollar, .doubleDollar, .braces, .command, .windowsPath, .rareEscape:
            "Put the value in single quotes to keep it. Or " + choice
        case .backslashInSingleQuotes: "Write it in double quotes, with \\\\ for each backslash. Or " + choice
        case .hash: "Put the value in quotes, or a space after a comment's #. \(sops) Or " + choice
        case .flattenedKey: "\(sops) Else double quotes make line breaks of them, and --dialect literal keeps them."
        case .curlyQuotes: "Use straight quotes. Or " + choice
        }
    }
}

extension Encryptor {
    fileprivate var advice: String {
        switch self {
        case .sops: Self.pipe("sops decrypt --output-type json FILE")
        case .rclone: Self.pipe("rclone config show")
        case .dotenvx: Self.pipe("dotenvx decrypt --stdout")
        case .dotenvVault: Self.pipe("dotenv-vault decrypt DOTENV_KEY")
        case .ejson: Self.pipe("ejson decrypt FILE")
        case .eyaml: Self.pipe("eyaml decrypt --file FILE")
        case .age: Self.pipe("age --decrypt -i KEY FILE")
        case .gpg: Self.pipe("gpg --decrypt FILE")
        case .openssl: Self.pipe("openssl enc -d")
        case .ansible: Self.pipe("ansible-vault view FILE") + " A single !vault value needs `ansible-vault decrypt`."
        case .keePass: Self.pipe("keepassxc-cli export --format csv FILE")
        case .bitwarden: Self.pipe("bw export --format json --raw")
        case .pulumi: Self.pipe("pulumi config --show-secrets --json")
        case .sealedSecrets: Self.pipe("kubectl get secret NAME -o json")
        case .gitCrypt: "Decrypt it with `git-crypt unlock` first."
        case .kms: "Ask AWS again, and add --with-decryption."
        case .rails: Self.pipe("bin/rails credentials:show")
        case .laravel: "Decrypt it with `php artisan env:decrypt` first."
        case .firefox: "Export the passwords as CSV from about:logins."
        case .jasypt, .spring, .transit, .fernet, .jenkins: "Decrypt it with that program first."
        case .unknown:
            "Decrypt it with that program, or export it unencrypted. For JSON that only looks so, give --format flat-json."
        }
    }

    private static func pipe(_ command: String) -> String { "Decrypt it first: pipe the output of `\(command)` in." }
}

extension ForeignFormat {
    fileprivate var advice: String {
        switch self {
        case .zip: "Export it as CSV, or pipe in the CSV or JSON that it holds: `unzip -p FILE.1pux export.data`."
        case .database, .xml, .onePasswordInterchange: "Export it as CSV from the program that wrote it."
        case .otpAddresses: "Store each line with `vault add NAME`, or export them as plain JSON."
        case .keyFile: "Store it whole: `vault add NAME --raw < FILE`."
        }
    }
}

extension ExportError: Explainable {
    var failure: Failure { Failure(.badInput, description, hint: "Use --format json, which holds everything.") }
}
