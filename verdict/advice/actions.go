package advice

// Action is a kind of next step, in words. {target}, {tip} and {remote} stand for
// those names, and any other {verb} for the command that runs it on the subject.
type Action string

const (
	signFirst   = "set gpg.format=ssh and user.signingkey to a key in the signers file, then: "
	waivePolicy = "{waive policy --reason '<why>'}"
)

// Ways to make evidence. Fixing and Signing put a step before one.
const (
	Run        Action = "{run}"
	Test       Action = "{test}"
	NameTest   Action = "{test} --command '<your test command>'"
	Review     Action = "{review}"
	ReviewDual Action = "{review} --dual"
	FixAndRun  Action = "fix the code and commit, then: {run}"
	Redo       Action = "a new test run and a new review replace it: {run}"
)

// Ways past an open finding, besides FixAndRun.
const (
	FixOrReply Action = FixAndRun + "\nif a finding is wrong, say why: {reply <id> --reason '<why>'}"
	FixOrWaive Action = FixAndRun + "\nor a person can waive the finding that was upheld: {waive <id> --reason '<why>'}"
	HearReply  Action = "a reply waits for its hearing: {run}"
)

// Fixing is the action after a test or check that failed.
func (a Action) Fixing() Action { return "fix the code and commit, or try again: " + a }

// UseCorrectedPolicy is for a command that fails on a commit that corrects it.
const UseCorrectedPolicy Action = "this commit changes that command, but the old policy judges it; " +
	"a person can let its own policy judge it: " + waivePolicy

// Signing is the action after evidence that lacks a signature.
func (a Action) Signing() Action { return signFirst + a }

// Ways to get a range that can be judged.
const (
	FetchTarget      Action = "git remote set-branches --add {remote} {target} && git fetch {remote}"
	FetchAllTarget   Action = FetchTarget + " --unshallow"
	Unshallow        Action = "git fetch --unshallow (and fetch {target} if this clone lacks it)"
	UseBranch        Action = "commit on a branch, or name the last commit that needs no review with --base"
	UseBranchOrBase  Action = "commit on a branch, or name the last commit that needs no review: git twoengines run --base <commit>"
	AuditOrBranch    Action = "git twoengines audit <range> shows whether a later landing covers it; new work must first be committed, on a branch"
	RebaseOrRetarget Action = "rebase onto {target}, or name the right target with --into"
	MergeTarget      Action = "merge {target} into this branch, or rebase onto it"
)

// FinishRebase is for a work tree in which a rebase has stopped.
const FinishRebase Action = "resolve any conflicts and git add the files, then: git rebase --continue\nor give it up: git rebase --abort"

// Ways past a problem with the policy.
const (
	CorrectPolicy Action = "correct the file and commit it"
	UseOwnPolicy  Action = "let this commit's own policy judge it: " + waivePolicy
	RestoreTests  Action = "restore the tests; if they are meant to go, a person can run: " + waivePolicy
	ListSigners   Action = "commit that file with a line for each key: <email> <contents of the .pub file>"
)

// Ways past evidence that is missing or cannot be read.
const (
	Upgrade       Action = "upgrade git twoengines"
	Show          Action = "{show}"
	RemoveNote    Action = "remove it with git notes --ref=twoengines, here and on the remote, or start afresh on a new commit"
	FetchEvidence Action = "git twoengines sync --fetch-only brings evidence that this clone lacks"
	AllowSquash   Action = "to let such commits count, land this in .twoengines.toml: [audit] squash = true"
)

// Ways onto a target that has moved on.
const (
	Land         Action = "rebase, gate and push it in one step: {land}"
	RebaseByHand Action = "land found that it conflicts with {target} or fails on it: git rebase {tip}, mend that and commit, then: {land}"
	LandTarget   Action = "put the local commits of {target} on top of the remote's and push them: {land}"
)
