add_python_test(abi test_abi.py)
