/// What one program's export means by its headers, where that is not what `ColumnMap` takes them for.
/// To add a password manager, add a row to `all`. Headers are folded: lower case, with letters and digits only.
struct Exporter: Sendable {
    enum Quirk {
        /// Folders nest with `\`.
        case backslashFolders
        /// `http://sn` stands for a note, `(none)` for no folder, and a copy from the browser has `&amp;` for `&`.
        case lastPassMarkers
        /// A value can stand for another, as `{REF:P@I:…}` or `{USERNAME}`.
        case keePassPlaceholders
        /// A cell has `\"` and `\\`, unlike RFC 4180.
        case backslashEscapes
        /// A custom field that is labelled "password" is not the item's password.
        case labelsMeanNothing
        /// Items are known by their address.
        case noTitles
        /// The secret is a seed, and its parameters stand beside it.
        case authenticator
        /// Folders have rows of their own, and an item gives the id of one.
        case folderRows
    }

    /// The export has all the headers of one of these.
    var marks: [[String]] = []
    var roles: [String: ColumnRole] = [:]
    var bookkeeping: Set<String> = []
    /// Keys in JSON whose members count as the item's own.
    var containers: Set<String> = []
    var states: [String: ColumnRole] = [:]
    var quirks: Set<Quirk> = []

    /// Where JSON exports keep their items, other than in a list at the top. `*` is each member or element.
    static let itemPaths: [[String]] = [
        ["vaults", "*", "items"],  // Proton Pass
        ["accounts", "*", "vaults", "*", "items"],  // 1Password's export.data
        ["db", "entries"],  // Aegis
    ]

    static let all: [Exporter] = [
        // Bitwarden's JSON, and what `bw list items` prints
        Exporter(
            marks: [
                ["name", "type", "login", "loginpassword"], ["name", "securenote"], ["name", "type", "collectionids"],
            ],
            roles: ["collectionids": .folderId, "deleteddate": .trash, "attachments": .unkept],
            bookkeeping: [
                "id", "object", "organizationid", "securenote", "creationdate", "revisiondate",
                "passwordrevisiondate", "key",
            ], quirks: [.labelsMeanNothing]),
        // 1Password's export.data, from inside a .1pux
        Exporter(
            marks: [["categoryuuid", "overview"], ["itemcategoryuuid"]],
            roles: [
                "loginfields": .customFields, "sections": .customFields, "favindex": .flag("favorite"),
                "state": .state, "documentattributes": .unkept,
            ],
            bookkeeping: [
                "uuid", "createdat", "updatedat", "categoryuuid", "subtitle", "ainfo", "ps", "pbe", "pgrng", "icons",
                "watchtowerexclusions", "htmlform",
            ], containers: ["item", "details", "overview"], states: ["archived": .flag("archived"), "trashed": .trash]),
        // 1Password's `op item get --format json`
        Exporter(
            marks: [["title", "vaultid", "category", "fields"]], roles: ["vault": .folder, "files": .unkept],
            bookkeeping: [
                "id", "version", "category", "lasteditedby", "createdat", "updatedat", "additionalinformation",
                "sections",
            ]),
        // Proton Pass's JSON
        Exporter(
            marks: [["itemid", "datametadata"]],
            roles: [
                "itemusername": .username, "itememail": .email, "aliasemail": .email, "extrafields": .customFields,
                "extrasections": .customFields, "sections": .customFields, "state": .state, "pinned": .flag("favorite"),
                "files": .unkept,
            ],
            bookkeeping: [
                "itemid", "shareid", "itemuuid", "contentformatversion", "sharecount", "platformspecific",
                "autofillurls",
            ], containers: ["data", "metadata", "content"], states: ["2": .trash], quirks: [.labelsMeanNothing]),
        // Proton Pass's CSV
        Exporter(marks: [["name", "vault", "createtime"]], bookkeeping: ["autofillurls"]),
        // Enpass's JSON
        Exporter(
            marks: [["title", "templatetype"], ["title", "uuid", "autosubmit"]], roles: ["folders": .folderId],
            bookkeeping: ["uuid", "autosubmit", "category", "createdat", "updatedat", "subtitle", "templatetype"]),
        // Keeper's JSON
        Exporter(
            marks: [
                ["title", "loginurl", "folders"], ["title", "customfields", "folders"], ["title", "uid", "type"],
            ],
            roles: ["folders": .folder], bookkeeping: ["uid", "references", "schema"], quirks: [.backslashFolders]),
        // Bitwarden's Secrets Manager, and what `bws secret list` prints
        Exporter(
            marks: [["key", "value", "projectids"], ["key", "value", "projectid", "revisiondate"]],
            roles: ["projectids": .folderId],
            bookkeeping: ["id", "object", "organizationid", "projectid", "creationdate", "revisiondate"]),
        // KeePassXC and KeePassX
        Exporter(marks: [["group", "title", "password"]], quirks: [.keePassPlaceholders]),
        // KeePass
        Exporter(
            marks: [["account", "loginname", "password", "website", "comments"]],
            quirks: [.keePassPlaceholders, .backslashEscapes]),
        // LastPass
        Exporter(marks: [["grouping", "extra"]], quirks: [.backslashFolders, .lastPassMarkers]),
        // What `lpass show --json` prints
        Exporter(
            marks: [["fullname", "lastmodifiedgmt"]], bookkeeping: ["id", "fullname", "lastmodifiedgmt", "lasttouch"],
            quirks: [.backslashFolders, .lastPassMarkers]),
        // Firefox
        Exporter(marks: [["url", "httprealm", "formactionorigin"]], quirks: [.noTitles]),
        // Firefox, through older add-ons
        Exporter(marks: [["hostname", "httprealm"]], roles: ["hostname": .url], quirks: [.noTitles]),
        // Buttercup
        Exporter(
            marks: [["type", "groupid", "groupname", "groupparent"]], bookkeeping: ["id", "groupid", "groupparent"],
            quirks: [.folderRows]),
        // Passman
        Exporter(
            marks: [["credentialid", "label", "guid"]], roles: ["deletetime": .trash, "description": .note],
            bookkeeping: ["credentialid", "userid", "vaultid", "changed"]),
        // Azure's `az keyvault secret show`
        Exporter(
            marks: [["name", "value", "attributesenabled"]], bookkeeping: ["id", "attributes", "kid", "managed"]),
        // RoboForm
        Exporter(
            marks: [["rffields"], ["rffieldsv2"]], roles: ["rffields": .customFields, "rffieldsv2": .customFields]),
        // Infisical
        Exporter(
            marks: [["key", "value", "workspace"], ["secretkey", "secretvalue"]],
            roles: ["secretkey": .title, "secretpath": .folder, "secretcomment": .note],
            bookkeeping: ["id", "workspace", "version"]),
        // 2FAS
        Exporter(
            marks: [["name", "secret", "otpdigits"], ["name", "secret", "otptokentype"]], roles: ["groupid": .folderId],
            bookkeeping: ["updatedat", "order", "badge", "source", "servicetypeid"], containers: ["otp"],
            quirks: [.authenticator]),
        // Aegis, andOTP and Raivo
        Exporter(
            marks: [["issuer", "infosecret"], ["secret", "digits"]], roles: ["issuer": .folder, "type": .field],
            bookkeeping: ["uuid", "thumbnail", "lastused", "usedfrequency", "iconmime", "iconhash", "groups"],
            containers: ["info"], quirks: [.authenticator]),
    ]

    /// Nil for a table that none of them wrote.
    static func matching(_ headers: Set<String>) -> Exporter? {
        all.first { $0.marks.contains { $0.allSatisfy(headers.contains) } }
    }
}
