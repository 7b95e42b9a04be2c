/// The one mapping from headers to roles, for a CSV and for a list of objects alike.
struct ColumnMap {
    struct Meaning {
        let role: ColumnRole
        /// Of two filled columns with one role, the lower rank takes it, and the other is kept as a field.
        let rank: Int

        static let plainField = Meaning(role: .field, rank: 0)
    }

    /// Folded, and the likeliest first.
    private static let spellings: [(role: ColumnRole, headers: [String])] = [
        (.title, ["title", "name"]),
        (.folder, ["folder", "grouping", "group", "collections", "sharedfolder"]),
        (.folderId, ["folderid"]),
        (.password, ["password", "loginpassword", "value", "secret"]),
        (.username, ["username", "loginusername", "user", "login"]),
        (.email, ["email"]),
        (.url, ["url", "loginuri", "website", "uris", "urls"]),
        (.otp, ["totp", "logintotp", "otpauth", "otp", "otpurl", "otpsecret", "totpuri"]),
        (.note, ["notes", "note", "extra"]),
        (.tags, ["tags"]),
        (.customFields, ["fields", "customfields"]),
        (.flag("favorite"), ["favorite", "fav"]),
        (.flag("archived"), ["archived", "archiveddate"]),
        (.trash, ["trashed"]),
        (.unkept, ["passwordhistory"]),
        (
            .bookkeeping,
            [
                "icon", "lastmodified", "created", "type", "reprompt", "guid", "timecreated", "timelastused",
                "timepasswordchanged", "createtime", "modifytime",
            ]
        ),
    ]

    /// These can mean other things, so one counts only where nothing before it has the role. Beside a `name`, a `key`
    /// may be the secret, which must never become an entry's name.
    private static let fallbacks: [(role: ColumnRole, headers: [String])] = [
        (
            .password,
            [
                "secretvalue", "pwd", "passwd", "pass", "credential", "passwort", "kennwort", "motdepasse",
                "passwordvalue", "parametervalue",
            ]
        ),
        (.username, ["loginname", "userid", "benutzername", "usernamevalue"]),
        (.url, ["loginurl", "uri", "siteurl", "secreturl", "websiteaddress", "weblink", "loginurls", "originurl"]),
        (
            .title,
            [
                "key", "secretname", "itemname", "entryname", "displayname", "parameterkey", "label", "nickname",
                "titel", "service", "site", "account",
            ]
        ),
        (
            .folder,
            [
                "vault", "category", "foldername", "groupname", "folderpath", "folderparentpath", "path", "gruppe",
                "ordner",
            ]
        ),
        (.otp, ["onetimepassword", "onetimecode", "twofasecret", "2fa"]),
        (.note, ["comments", "comment", "notesplain", "additionalinfo", "notizen"]),
    ]

    private static let hostHeaders = [
        "hostname", "host", "domain", "server", "origin", "link", "websiteurl", "webaddress", "web", "address",
    ]

    let exporter: Exporter
    /// Whether a row of `Exporter.all` describes the table.
    let isKnownExport: Bool
    let isChosenByUser: Bool
    private let headers: Set<String>
    private var meanings: [String: Meaning] = [:]

    /// Nil if a header that the user chose is not among the folded `headers`.
    init?(headers: Set<String>, choices: [ColumnChoice]) {
        guard choices.allSatisfy({ headers.contains($0.header.folded) }) else { return nil }
        let known = Exporter.matching(headers)
        self.headers = headers
        exporter = known ?? Exporter()
        isKnownExport = known != nil
        isChosenByUser = !choices.isEmpty
        for (role, spellings) in Self.spellings {
            for (rank, header) in spellings.enumerated() where headers.contains(header) {
                meanings[header] = Meaning(role: role, rank: rank)
            }
        }
        for header in exporter.bookkeeping { assign(.bookkeeping, to: header) }
        for (header, role) in exporter.roles { assign(role, to: header) }
        for choice in choices { meanings = meanings.filter { $0.value.role != choice.role } }
        for choice in choices { assign(choice.role, to: choice.header.folded) }
        for (role, spellings) in Self.fallbacks where !has(role) {
            guard let header = spellings.first(where: { headers.contains($0) && meanings[$0] == nil }) else { continue }
            // In a table with a URL and no user name, an `account` column is probably the user name.
            if header != "account" || has(.username) || !has(.url) { assign(role, to: header) }
        }
        // Beside a title these stay fields under their own names. Without one, they name an item better than its user.
        if !has(.title), !has(.url) { assign(.url, toFirstOf: Self.hostHeaders) }
    }

    /// For a list beside an export's logins, whose items may have nothing but a text.
    mutating func takeTextAsNote() {
        if !has(.note) { assign(.note, toFirstOf: ["description", "content", "text", "body", "memo"]) }
    }

    subscript(foldedHeader: String) -> Meaning? { meanings[foldedHeader] }

    func has(_ role: ColumnRole) -> Bool { meanings.values.contains { $0.role == role } }

    /// Notes count only if no column is unknown, since an unknown one may be the password.
    var holdsSecrets: Bool {
        has(.password) || has(.otp) || (has(.note) && headers.allSatisfy { $0.isEmpty || meanings[$0] != nil })
    }

    var namesItems: Bool { has(.title) || has(.url) || has(.username) }

    /// The role that a custom field has by its label or its type.
    static func role(ofLabel label: String) -> ColumnRole? { labelRoles[label.folded] }

    private static let labelRoles: [String: ColumnRole] = {
        let rows = (spellings + fallbacks).filter { $0.role.fieldName != nil || $0.role == .note || $0.role == .email }
        return Dictionary(rows.flatMap { row in row.headers.map { ($0, row.role) } }) { first, _ in first }
    }()

    private mutating func assign(_ role: ColumnRole, to header: String) {
        if headers.contains(header) { meanings[header] = Meaning(role: role, rank: 0) }
    }

    private mutating func assign(_ role: ColumnRole, toFirstOf spellings: [String]) {
        if let header = spellings.first(where: { headers.contains($0) && meanings[$0] == nil }) {
            assign(role, to: header)
        }
    }

    /// Refuses a table whose items could not be named, and warns of one that may be misread.
    func check(line: Int, warnings: inout Warnings) throws {
        guard namesItems else { throw ImportError(.noColumn(for: "title"), line: line) }
        if !has(.title), !exporter.quirks.contains(.noTitles) {
            let basis = has(.url) ? "address" : "user name"
            warnings.add(
                .doubtful, line: line,
                "no column holds titles, so entries are named by their \(basis); --column title=HEADER names one")
        }
        if isChosenByUser, !holdsSecrets {
            warnings.add(.doubtful, line: line, "no column holds passwords; --column password=HEADER names one")
        }
    }
}
