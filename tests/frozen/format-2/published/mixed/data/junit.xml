<testsuite name="s"><testcase name="a"/><testcase name="b"><failure/></testcase></testsuite>
